-- @options --replica-skip-errors=1062,1032
-- @setup CREATE TABLE t (id INT PRIMARY KEY, n INT)
-- @source INSERT INTO t VALUES (0, 0)
-- @replicas INSERT INTO t VALUES (2, 99)
-- @unlike-source
INSERT INTO t VALUES (1, 1), (2, 2), (3, 3);
DELETE FROM t WHERE id < 2;
