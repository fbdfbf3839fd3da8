-- @options --replica-exec-mode=IDEMPOTENT
-- @setup CREATE TABLE t (id INT PRIMARY KEY, u INT UNIQUE)
-- @source INSERT INTO t VALUES (8, 8), (9, 9)
-- @replicas INSERT INTO t VALUES (1, 100), (50, 2)
-- @unlike-source
-- @expect SELECT id, u FROM t ORDER BY id => 1, 1; 2, 2
INSERT INTO t VALUES (1, 1), (2, 2);
UPDATE t SET u = 80 WHERE id = 8;
DELETE FROM t WHERE id = 9;
