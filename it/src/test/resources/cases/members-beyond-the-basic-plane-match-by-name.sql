-- The dictionary shows each of these members as a question mark.
-- @since 8.0
-- @setup SET GLOBAL binlog_row_metadata = FULL
-- @source CREATE TABLE t (id INT PRIMARY KEY, e ENUM('😀', '😁', '?'), s SET('😀', '😁'))
-- @replicas CREATE TABLE t (id INT PRIMARY KEY, e ENUM('?', '😀', '😁'), s SET('😁', '😀'))
-- @unlike-source
-- @unlike-native[safe]
-- @expect[safe] SELECT HEX(e), HEX(s) FROM t ORDER BY id => F09F9880, F09F9880; F09F9881, F09F9881; 3F, NULL
INSERT INTO t VALUES (1, '😀', '😀'), (2, '😁', '😁'), (3, '?', NULL);
