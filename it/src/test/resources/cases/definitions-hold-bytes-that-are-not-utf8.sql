-- @since 8.4
-- The server prints an expression's strings in their own character sets, and such a member without its leading zeros.
CREATE TABLE expressions (
  id INT PRIMARY KEY, l CHAR(5) CHARSET latin1, s CHAR(5) CHARSET sjis, u CHAR(5) CHARSET utf16,
  gl TEXT AS (CONCAT(l, 'é')) STORED, gs TEXT AS (CONCAT(s, 'ソ''表')) STORED, gu TEXT AS (CONCAT(u, 'é''\\表')),
  d TEXT CHARSET latin1 DEFAULT (_latin1 0xE9), KEY ((CONCAT(l, 'ä'))));
INSERT INTO expressions (id, l, s, u) VALUES (1, 'ü', '乗', 'ü');

CREATE TABLE members (
  id INT PRIMARY KEY, b ENUM(0x0AFF, 0xAF0F, 'a', 0x0AFF0B) CHARSET binary, e ENUM('é', 'q') CHARSET utf16);
INSERT INTO members VALUES (1, 1, 1), (2, 2, 2), (3, 4, 1);
CREATE TABLE converted (id INT PRIMARY KEY, e ENUM('é', 'q') CHARSET utf16);
ALTER TABLE converted CONVERT TO CHARSET utf8mb3;
INSERT INTO converted VALUES (1, 1), (2, 2);
