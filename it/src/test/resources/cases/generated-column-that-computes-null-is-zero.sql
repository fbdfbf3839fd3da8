-- A generated NOT NULL column stores zero where its expression is NULL and the source lets that pass.
-- The replicas of 8.0 and 8.4 stop at such a row with error 1048.
-- @since 9.7
SET explicit_defaults_for_timestamp = 0;
CREATE TABLE t (id INT PRIMARY KEY, d DATETIME, n INT, stored_at TIMESTAMP AS (d) STORED, virtual_at TIMESTAMP AS (d),
  twice INT AS (n * 2) STORED NOT NULL);
SET explicit_defaults_for_timestamp = 1;
INSERT IGNORE INTO t (id, d, n) VALUES (1, NULL, NULL), (2, '2020-01-01', 2), (3, NULL, 3);
UPDATE IGNORE t SET d = NULL, n = NULL WHERE id = 2;
SET explicit_defaults_for_timestamp = 0, binlog_format = STATEMENT;
CREATE TABLE stamps (id INT PRIMARY KEY, at TIMESTAMP);
INSERT INTO stamps VALUES (1, NULL);
SET explicit_defaults_for_timestamp = 1, binlog_format = ROW;
INSERT IGNORE INTO t (id) VALUES (4);
DELETE FROM t WHERE id = 3;
-- @expect SELECT id, stored_at + 0, twice FROM t WHERE id < 5 ORDER BY id => 1, 0, 0; 2, 0, 0; 4, 0, 0
-- A later statement still runs under the last logged value, also behind such rows in its transaction.
SET explicit_defaults_for_timestamp = 0, binlog_format = MIXED;
BEGIN;
INSERT INTO t (id, d, n) VALUES (5, '2020-01-01', LENGTH(UUID()));
SAVEPOINT early;
ROLLBACK TO early;
INSERT INTO stamps VALUES (2, NULL);
INSERT INTO t (id, d, n) VALUES (6, '2020-01-01', LENGTH(UUID()));
COMMIT;
