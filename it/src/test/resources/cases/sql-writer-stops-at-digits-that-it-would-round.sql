-- @source CREATE TABLE t (id INT PRIMARY KEY, v FLOAT)
-- @replicas CREATE TABLE t (id INT PRIMARY KEY, v FLOAT(5, 1))
-- @options[safe] --semantics=native
-- @unlike-source
-- @stops[sql] more digits than it declares
INSERT INTO t VALUES (1, 1.25);
