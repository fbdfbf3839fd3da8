-- @options --replica-type-conversions=ALL_LOSSY
-- @source CREATE TABLE t (id INT PRIMARY KEY, amount INT)
-- @replicas CREATE TABLE t (id INT PRIMARY KEY, amount TINYINT)
-- @unlike-source
-- @stops[safe] --allow-loss
-- @expect[safe] SELECT amount FROM t => 100
-- @expect[native] SELECT amount FROM t ORDER BY id => 100; 127
INSERT INTO t VALUES (1, 100);
INSERT INTO t VALUES (2, 1000);
