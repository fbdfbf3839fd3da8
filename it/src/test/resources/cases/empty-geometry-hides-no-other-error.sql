-- The key is a duplicate, but the server reports the first error that it raised.
-- @source CREATE TABLE t (id INT PRIMARY KEY, g GEOMETRY)
-- @replicas CREATE TABLE t (id INT PRIMARY KEY, g POINT); INSERT INTO t VALUES (1, POINT(1, 1))
-- @options --allow-loss=%.%.g
-- @unlike-source
-- @error[rows] 1416
-- @stops[sql] an empty geometry
INSERT INTO t VALUES (1, ST_GeomFromText('LINESTRING(0 0, 1 1)'));
