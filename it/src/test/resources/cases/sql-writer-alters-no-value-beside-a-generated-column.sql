-- @source CREATE TABLE t (id INT PRIMARY KEY, v VARBINARY(20), g INT AS (id + 1) STORED)
-- @replicas CREATE TABLE t (id INT PRIMARY KEY, v VARCHAR(10) CHARSET sjis, g INT AS (id + 1) STORED)
-- @options[safe] --semantics=native
-- @options --replica-exec-mode=IDEMPOTENT
-- @unlike-source
-- @stops[sql] plain SQL cannot store
INSERT INTO t (id, v) VALUES (1, X'61FF62');
