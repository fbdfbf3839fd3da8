-- @since 8.0
-- @replicas SET GLOBAL time_zone = '+11:00'
CREATE TABLE t (n INT PRIMARY KEY, wall DATETIME);
INSERT INTO t VALUES (1, '2030-06-01 12:00:00'), (2, NULL);
SET time_zone = '-03:30', timestamp = 1234567890.123456;
ALTER TABLE t ADD made DATETIME(6) DEFAULT CURRENT_TIMESTAMP(6), ADD due TIMESTAMP NULL DEFAULT '2031-01-01 00:00:00';
ALTER TABLE t MODIFY wall TIMESTAMP NULL;
SET timestamp = DEFAULT, explicit_defaults_for_timestamp = OFF;
CREATE TABLE implicit (ts TIMESTAMP);
SET default_collation_for_utf8mb4 = utf8mb4_general_ci;
CREATE TABLE older (s CHAR(3) CHARSET utf8mb4);
