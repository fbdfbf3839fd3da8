-- @options --replica-skip-errors=1062,1032
-- @setup CREATE TABLE t (id INT PRIMARY KEY, n INT)
-- @source INSERT INTO t VALUES (0, 0)
-- @replicas INSERT INTO t VALUES (2, 99)
-- @unlike-source
-- @unlike-native[safe]
-- @expect[safe] SELECT * FROM t ORDER BY id => 2, 99; 3, 3
-- @expect[native] SELECT * FROM t ORDER BY id => 1, 1; 2, 99
INSERT INTO t VALUES (1, 1), (2, 2), (3, 3);
DELETE FROM t WHERE id < 2;
