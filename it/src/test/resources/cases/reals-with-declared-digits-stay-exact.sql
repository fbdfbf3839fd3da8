-- @since 8.0
CREATE TABLE t (a FLOAT(7, 2), b FLOAT(10, 2), c FLOAT(30, 25), d DOUBLE(20, 10), e DOUBLE(17, 2), f DOUBLE(40, 30),
  g FLOAT(3, 0), h DOUBLE(16, 15));
SET sql_mode = '';
INSERT INTO t WITH RECURSIVE n (i) AS (SELECT 1 UNION ALL SELECT i + 1 FROM n WHERE i < 900),
  v (x) AS (SELECT SIN(i) * POW(10, i % 30 - 12) FROM n) SELECT x, x, x, x, x, x, x, x FROM v;
INSERT INTO t VALUES (-0e0, -0e0, -0e0, -0e0, -0e0, -0e0, -0e0, -0e0);
CREATE TABLE ends_the_batch (id INT);
DELETE FROM t WHERE a BETWEEN -1 AND 1 LIMIT 100;
