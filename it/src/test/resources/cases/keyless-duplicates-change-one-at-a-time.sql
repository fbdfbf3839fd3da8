CREATE TABLE t (n INT, m INT);
INSERT INTO t VALUES (1, 0), (2, 0), (3, 0), (1, 0), (1, 0), (NULL, NULL), (NULL, NULL);
UPDATE t SET n = n + 1;
UPDATE t SET n = n + 1;
UPDATE t SET m = 1 WHERE n = 3 LIMIT 2;
DELETE FROM t WHERE n IS NULL LIMIT 1;
BEGIN;
INSERT INTO t VALUES (9, 9), (9, 9);
DELETE FROM t WHERE n = 9 LIMIT 1;
UPDATE t SET n = 3, m = 1 WHERE n = 9;
DELETE FROM t WHERE n = 3 AND m = 1 LIMIT 2;
COMMIT;
-- A unique key that allows NULL does not identify a row.
CREATE TABLE nullable_key (u INT UNIQUE, n INT);
INSERT INTO nullable_key VALUES (NULL, 1), (NULL, 2), (NULL, 2), (1, 3);
UPDATE nullable_key SET n = 7 WHERE n = 2 LIMIT 1;
DELETE FROM nullable_key WHERE n = 1;
