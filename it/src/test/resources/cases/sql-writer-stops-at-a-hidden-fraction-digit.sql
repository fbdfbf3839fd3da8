-- @source CREATE TABLE t (id INT PRIMARY KEY, v TIME(2))
-- @replicas CREATE TABLE t (id INT PRIMARY KEY, v TIME(1))
-- @options[safe] --semantics=native
-- @unlike-source
-- @stops[sql] a hidden fraction digit
INSERT INTO t VALUES (1, '-00:00:01.67');
