-- The column holds 65 digits, but information_schema gives it 70.
-- @since 8.0
SET sql_mode = '', binlog_format = STATEMENT;
CREATE TABLE t SELECT 1 AS id, 1234567890123456789012345678901234567890123456789012345678901234567890 AS n;
SET binlog_format = ROW;
INSERT INTO t VALUES (2, 5);
