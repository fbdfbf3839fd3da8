-- @options --replica-type-conversions=ALL_NON_LOSSY
-- @source CREATE TABLE t (id INT PRIMARY KEY, n SMALLINT UNSIGNED)
-- @replicas CREATE TABLE t (id INT PRIMARY KEY, n INT)
-- @unlike-source
-- @unlike-native[safe]
-- @expect[safe] SELECT n FROM t => 65535
-- @expect[native] SELECT n FROM t => -1
INSERT INTO t VALUES (1, 65535);
