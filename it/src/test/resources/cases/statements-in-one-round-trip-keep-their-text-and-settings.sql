-- A batch sends several statements in one packet, each behind its own settings.
CREATE TABLE t (id INT PRIMARY KEY, note VARCHAR(40) CHARACTER SET utf8mb4);
SET binlog_format = 'STATEMENT';
INSERT INTO t VALUES (1, 'ends in a comment') -- which the next statement must not join
;
INSERT INTO t VALUES (2, 'a semicolon; in a string') # and another comment
;
SET sql_mode = 'NO_BACKSLASH_ESCAPES,ANSI_QUOTES';
INSERT INTO "t" VALUES (3, 'a\b');
SET sql_mode = DEFAULT;
INSERT INTO t VALUES (4, "a\\b");
SET NAMES latin1;
INSERT INTO t VALUES (5, 'é');
SET NAMES utf8mb4;
SET @note = 'é';
INSERT INTO t VALUES (6, @note);
SET binlog_format = 'ROW';
INSERT INTO t VALUES (7, 'a row between statements');
SET binlog_format = 'STATEMENT';
UPDATE t SET note = CONCAT(note, '.');
