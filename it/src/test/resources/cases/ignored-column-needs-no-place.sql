-- @since 8.0
-- @options --ignore-column=app.t.sec%
-- @setup SET GLOBAL binlog_row_metadata = FULL
-- @source CREATE TABLE t (id INT PRIMARY KEY, n INT, secret TEXT)
-- @replicas CREATE TABLE t (id INT PRIMARY KEY, n INT)
-- @unlike-source
-- @expect SELECT * FROM t => 1, 3
INSERT INTO t VALUES (1, 2, 'x'), (2, 2, NULL);
UPDATE t SET n = 3, secret = 'y';
DELETE FROM t WHERE id = 2;
