-- @since 8.0
SET sql_generate_invisible_primary_key = ON;
CREATE TABLE t (word VARCHAR(9));
BEGIN;
INSERT INTO t VALUES ('undone');
INSERT INTO t VALUES ('x');
ROLLBACK;
INSERT INTO t VALUES ('same'), ('same'), ('same');
UPDATE t SET word = 'other' ORDER BY my_row_id DESC LIMIT 1;
SET binlog_row_image = MINIMAL;
DELETE FROM t ORDER BY my_row_id LIMIT 1;
