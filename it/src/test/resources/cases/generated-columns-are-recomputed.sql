CREATE TABLE t (id INT PRIMARY KEY, twice INT AS (n * 2) VIRTUAL, n INT, label VARCHAR(20) AS (CONCAT('#', n)) STORED,
  UNIQUE KEY (twice));
CREATE TABLE keyless (n INT, half DOUBLE AS (n / 2) VIRTUAL, next INT AS (n + 1) STORED);
INSERT INTO t (id, n) VALUES (1, 1), (2, NULL), (3, 3);
INSERT INTO keyless (n) VALUES (1), (1), (2);
UPDATE t SET n = 5 WHERE id = 2;
UPDATE keyless SET n = 4 WHERE n = 1 LIMIT 1;
DELETE FROM t WHERE twice = 6;
DELETE FROM keyless WHERE n = 2;
