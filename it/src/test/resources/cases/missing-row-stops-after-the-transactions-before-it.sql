-- @setup CREATE TABLE t (id INT PRIMARY KEY, n INT); INSERT INTO t VALUES (1, 0)
-- @source INSERT INTO t VALUES (2, 0)
-- @error 1032
-- @expect SELECT id, n FROM t => 1, 1
UPDATE t SET n = 1 WHERE id = 1;
UPDATE t SET n = 2;
UPDATE t SET n = 3 WHERE id = 1;
