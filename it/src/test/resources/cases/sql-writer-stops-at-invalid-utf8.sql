-- @source CREATE TABLE t (id INT PRIMARY KEY, v VARCHAR(40) CHARSET latin1)
-- @replicas CREATE TABLE t (id INT PRIMARY KEY, v VARCHAR(10))
-- @options[safe] --semantics=native
-- @unlike-source
-- @stops[sql] invalid in its character set
INSERT INTO t VALUES (1, 'aéb');
