-- @since 8.0
CREATE TABLE a (id INT PRIMARY KEY, body MEDIUMTEXT);
CREATE TABLE b (n INT);
SET binlog_transaction_compression = ON;
INSERT INTO a VALUES (0, 'small');
BEGIN;
INSERT INTO a WITH RECURSIVE s (n) AS (SELECT 1 UNION ALL SELECT n + 1 FROM s WHERE n < 900) SELECT n, REPEAT(n, 500) FROM s;
INSERT INTO b VALUES (1), (1);
SAVEPOINT half;
DELETE FROM a;
ROLLBACK TO half;
UPDATE a SET body = NULL WHERE id % 7 = 0;
COMMIT;
ALTER TABLE b ADD m INT DEFAULT 3;
SET binlog_transaction_compression_level_zstd = 19;
DELETE FROM b LIMIT 1;
SET binlog_transaction_compression = OFF;
DELETE FROM a WHERE id > 800;
