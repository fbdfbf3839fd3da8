-- @since 8.0
CREATE TABLE t (secret INT INVISIBLE DEFAULT 7, id INT PRIMARY KEY, name VARCHAR(30), tags JSON, tail CHAR(3) INVISIBLE,
  KEY by_length ((CHAR_LENGTH(name)), (id * 2)), UNIQUE KEY by_upper ((UPPER(name))),
  KEY by_tag ((CAST(tags AS CHAR(9) ARRAY))));
INSERT INTO t VALUES (1, 'one', '["a", "b"]'), (2, 'two', '[]');
INSERT INTO t (secret, id, name, tags, tail) VALUES (8, 3, 'three', NULL, 'end');
ALTER TABLE t ADD head BIGINT FIRST, ADD last DATE, ALTER name SET INVISIBLE;
UPDATE t SET head = id, last = '2030-01-02', secret = secret + 1, tags = '["c"]';
DELETE FROM t WHERE id = 2;
CREATE TABLE keyless (a INT, b INT INVISIBLE, KEY ((a + 1)));
INSERT INTO keyless (a, b) VALUES (1, 1), (1, 2), (1, 3);
DELETE FROM keyless WHERE b = 2;
