-- @source CREATE TABLE t (id INT PRIMARY KEY, g GEOMETRY)
-- @replicas CREATE TABLE t (id INT PRIMARY KEY, g POINT)
-- @options --allow-loss=%.%.g
-- @unlike-source
-- @stops[sql] an empty geometry
-- @expect[rows] SELECT id, LENGTH(g) FROM t ORDER BY id => 1, 25; 2, 0; 3, 25; 4, 0
SET @line = ST_GeomFromText('LINESTRING(0 0, 1 1)');
INSERT INTO t VALUES (1, POINT(1, 1)), (2, @line), (3, POINT(3, 3)), (4, @line);
