-- @replicas SET GLOBAL time_zone = '+05:00'
-- @unlike-source
-- @stops[sql] computed in the target's time zone
-- @expect[rows] SELECT h FROM t => 8
SET time_zone = '+00:00';
CREATE TABLE t (id INT PRIMARY KEY, at TIMESTAMP NULL, h INT AS (HOUR(at)) STORED);
INSERT INTO t (id, at) VALUES (1, '2024-01-01 03:00:00');
