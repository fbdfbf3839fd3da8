-- DML depends on explicit_defaults_for_timestamp, which a server refuses to set inside a transaction.
-- @expect SELECT YEAR(at) FROM t WHERE id IN (1, 3) => 2001; 2001
SET binlog_format = STATEMENT, sql_mode = '', timestamp = 1000000000;
SET explicit_defaults_for_timestamp = 0;
CREATE TABLE t (id INT PRIMARY KEY, at TIMESTAMP NOT NULL DEFAULT '2002-02-02');
INSERT IGNORE INTO t VALUES (1, NULL);
SET explicit_defaults_for_timestamp = 1;
CREATE TABLE u (at TIMESTAMP);
INSERT IGNORE INTO t VALUES (2, NULL);
SET explicit_defaults_for_timestamp = 0;
CREATE TEMPORARY TABLE early (id INT);
INSERT INTO early VALUES (3);
CREATE TEMPORARY TABLE late (at TIMESTAMP);
INSERT IGNORE INTO t SELECT id, NULL FROM early;
