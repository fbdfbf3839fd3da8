CREATE TABLE t (id INT PRIMARY KEY, v255 VARCHAR(255) CHARSET latin1, v256 VARCHAR(64), c256 CHAR(64), c0 CHAR(0), v0 VARCHAR(0),
  tb TINYBLOB, b BLOB, mb MEDIUMBLOB, lb LONGBLOB, tt TINYTEXT, tx TEXT, mt MEDIUMTEXT, lt LONGTEXT);
INSERT INTO t VALUES (1, '', '', '', '', '', '', '', '', '', '', '', '', ''),
  (2, REPEAT('ÿ', 255), REPEAT('😀', 64), REPEAT('😀', 64), NULL, NULL, REPEAT(X'FF', 255), REPEAT(X'00', 65535),
    REPEAT(X'5C', 65536), X'1A0D0A', REPEAT('a', 255), REPEAT('é', 32767), REPEAT('''', 70000), '\\'' OR 1; -- ?{d}%_');
INSERT INTO t (id) VALUES (3);
UPDATE t SET id = id + 10, tt = lt;
