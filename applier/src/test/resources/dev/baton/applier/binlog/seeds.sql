-- Writes the seed logs in EventsFuzzTestInputs/log, one for each FLUSH. Run it on a throwaway MySQL 9.
-- Checksums are off, or every mutation would end at the first of them.
SET sql_log_bin = 0;
CREATE DATABASE f;
USE f;
CREATE TABLE numbers (a TINYINT PRIMARY KEY, b SMALLINT UNSIGNED, c MEDIUMINT, d INT, e BIGINT, f FLOAT, g DOUBLE,
  h DECIMAL(30, 11), i BIT(13));
CREATE TABLE times (a INT PRIMARY KEY, b DATE, c TIME(3), d DATETIME(6), e TIMESTAMP(1), f YEAR);
CREATE TABLE strings (a CHAR(70), b VARCHAR(9) CHARSET utf16, c BINARY(3), d TEXT, e TINYBLOB, f ENUM('x', 'y'),
  g SET('x', 'y'), h POINT, i VECTOR(2));
CREATE TABLE documents (a INT PRIMARY KEY, b JSON);
SET sql_log_bin = 1, GLOBAL binlog_checksum = NONE;
RESET BINARY LOGS AND GTIDS;

INSERT INTO numbers VALUES (1, 2, 3, 4, 5, 6.5, 7.5, -8.25, 9), (2, NULL, 0, 0, 0, 0, 0, 0, 0);
UPDATE numbers SET d = 5 WHERE a = 1;
FLUSH BINARY LOGS;

SET gtid_next = 'aaaaaaaa-aaaa-aaaa-aaaa-aaaaaaaaaaaa:tag:1';
INSERT INTO times VALUES (1, '2024-02-29', '-838:00:00.5', '2024-02-29 01:02:03.456789', '2024-01-01 00:00:00.1', 2024);
SET gtid_next = AUTOMATIC, binlog_row_image = MINIMAL;
DELETE FROM times;
SET binlog_row_image = FULL, GLOBAL binlog_row_metadata = FULL;
FLUSH BINARY LOGS;

INSERT INTO strings VALUES ('é', 'b', 'c', 'd', 'e', 'y', 'x,y', POINT(1, 2), STRING_TO_VECTOR('[1, 2]'));
SET GLOBAL binlog_row_metadata = MINIMAL;
FLUSH BINARY LOGS;

INSERT INTO documents VALUES (1, JSON_OBJECT('a', JSON_ARRAY(1, 70000, 1 << 40, 1.5e0, TRUE, 'some text to replace'),
  'b', 1.25, 'c', TIMESTAMP '2024-01-01 00:00:00', 'd', TIME '40:00:00', 'e', X'00FF'));
SET binlog_row_value_options = PARTIAL_JSON;
UPDATE documents SET b = JSON_REMOVE(JSON_REPLACE(b, '$.a[5]', 'other'), '$.b');
FLUSH BINARY LOGS;

SET binlog_transaction_compression = ON;
INSERT INTO documents VALUES (2, JSON_ARRAY(REPEAT('a', 300)));
SET binlog_transaction_compression = OFF;
XA START 'x';
DELETE FROM numbers WHERE a = 2;
XA END 'x';
XA PREPARE 'x';
XA COMMIT 'x';
FLUSH BINARY LOGS;

SET binlog_format = STATEMENT, @a = 1.5, @b = 'b', @c = 1e3;
CREATE TABLE counted (a INT AUTO_INCREMENT PRIMARY KEY, b TEXT);
INSERT INTO counted (b) VALUES (CONCAT(@a, @b, @c, RAND(), NOW(6)));
FLUSH BINARY LOGS;
