-- Several updates by key share one INSERT ... ON DUPLICATE KEY UPDATE.
SET sql_mode = '';
CREATE TABLE t (id INT PRIMARY KEY, n INT, s SET('', 'a'), e ENUM('x', 'y', 'x'));
INSERT INTO t VALUES (1, 0, 3, 3), (2, 0, 1, 3), (3, 0, 0, 1), (4, 0, 3, 2);
CREATE TABLE ends_the_batch (id INT);
UPDATE t SET n = 1;
-- @expect SELECT s + 0, e + 0 FROM t ORDER BY id => 3, 3; 1, 3; 0, 1; 3, 2
