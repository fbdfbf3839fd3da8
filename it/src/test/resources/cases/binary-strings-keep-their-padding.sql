-- Row images drop BINARY's trailing zero bytes and CHAR's trailing spaces; other strings keep theirs.
CREATE TABLE keyed (id BINARY(16) PRIMARY KEY, wide BINARY(255), v VARBINARY(300), c CHAR(8), n INT);
CREATE TABLE keyless (id BINARY(16), wide BINARY(255), v VARBINARY(300), c CHAR(8), n INT);
INSERT INTO keyed VALUES (X'', X'', X'', '', 1), (X'0001', X'20', X'00', ' a ', 2), (X'20', X'2000', X'2020', 'a\0', 3),
  (X'FF00FF', REPEAT(X'FF', 255), CONCAT(REPEAT(X'5C27', 149), X'0000'), '\t', 4), (X'2020', NULL, NULL, NULL, 5);
INSERT INTO keyless SELECT * FROM keyed;
UPDATE keyed SET n = n + 10;
UPDATE keyless SET n = n + 10;
UPDATE keyed SET id = X'07' WHERE n = 11;
DELETE FROM keyed WHERE n = 13;
DELETE FROM keyless WHERE n IN (11, 14);
CREATE TABLE padded_keys (id VARBINARY(4) PRIMARY KEY, n INT);
INSERT INTO padded_keys VALUES (X'', 0), (X'00', 1), (X'0000', 2), (X'20', 3);
DELETE FROM padded_keys WHERE n = 1;
UPDATE padded_keys SET n = 9 WHERE n = 2;
