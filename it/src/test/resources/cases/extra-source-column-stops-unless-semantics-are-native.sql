-- @source CREATE TABLE t (id INT PRIMARY KEY, n INT, secret TEXT)
-- @replicas CREATE TABLE t (id INT PRIMARY KEY, n INT)
-- @unlike-source
-- @stops[safe] has no place in the target's app.t
-- @expect[native] SELECT * FROM t => 1, 3
INSERT INTO t VALUES (1, 2, 'x');
UPDATE t SET n = 3;
SET binlog_row_image = MINIMAL;
UPDATE t SET secret = 'y';
