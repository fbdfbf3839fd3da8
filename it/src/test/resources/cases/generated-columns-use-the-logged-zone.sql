-- @replicas SET GLOBAL time_zone = '+05:00'
-- @stops[sql] computed in a local time zone
-- @expect[rows] SELECT h FROM t ORDER BY id => 3; 4; 5
CREATE TABLE t (id INT PRIMARY KEY, at TIMESTAMP NULL, h INT AS (HOUR(at)) STORED);
SET time_zone = '+00:00';
INSERT INTO t (id, at) VALUES (1, '2024-01-01 03:00:00');
SET time_zone = '-02:00';
INSERT INTO t (id, at) VALUES (2, '2024-01-01 04:00:00');
SET time_zone = '+00:00';
INSERT INTO t (id, at) VALUES (3, '2024-01-01 05:00:00');
