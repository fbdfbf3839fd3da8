-- @since 8.0
-- @setup SET GLOBAL binlog_row_metadata = FULL
-- @source CREATE TABLE t (id INT PRIMARY KEY, price INT, stock INT)
-- @replicas CREATE TABLE t (id INT PRIMARY KEY, stock INT, price INT)
-- @unlike-source
-- @unlike-native[safe]
-- @expect[safe] SELECT price, stock FROM t => 5, 70
-- @expect[native] SELECT price, stock FROM t => 70, 5
INSERT INTO t VALUES (1, 5, 60);
UPDATE t SET stock = 70;
