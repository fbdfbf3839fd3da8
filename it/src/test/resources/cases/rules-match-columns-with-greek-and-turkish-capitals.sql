-- Java's lower case of a whole word ends ΚΩΔΙΚΟΣ with another sigma than MySQL's, and makes two characters of İ.
-- @since 8.0
-- @options --ignore-column=app.t.ΚΩΔΙΚΟΣ --ignore-column=app.t.İsim
-- @unlike-source
-- @unlike-native
-- @expect[safe] SELECT GROUP_CONCAT(COLUMN_NAME) FROM information_schema.COLUMNS WHERE TABLE_SCHEMA = 'app' => id
CREATE TABLE t (id INT PRIMARY KEY, ΚΩΔΙΚΟΣ INT, İsim VARCHAR(9), hint VARCHAR(9) AS (UPPER(İsim)) STORED, KEY (İsim));
INSERT INTO t (id, ΚΩΔΙΚΟΣ, İsim) VALUES (1, 7, 'secret');
