CREATE TABLE s (k VARCHAR(9) CHARSET utf16 PRIMARY KEY, n INT);
CREATE TABLE b (k BINARY(4) PRIMARY KEY, n INT);
CREATE TABLE u (k BIGINT UNSIGNED PRIMARY KEY, n INT);
CREATE TABLE m (f FLOAT, d DECIMAL(30, 20), t TIME(1), y YEAR, bits BIT(64), e ENUM('2', '1'), st SET('a', 'b'),
  day DATE, c CHAR(3) CHARSET sjis, n INT, PRIMARY KEY (f, d, t, y, bits, e, st, day, c));
SET sql_mode = '';
INSERT INTO s VALUES ('a''', 0), ('😀\\', 0), ('', 0), ('\0', 0);
INSERT INTO b VALUES ('', 0), (X'27', 0), (X'5C005C', 0), ('a   ', 0);
INSERT INTO u VALUES (0, 0), (~0, 0), (~0 - 1, 0), (1 << 63, 0);
INSERT INTO m VALUES (0.1, 1.00000000000000000001, '-00:00:00.1', 0, ~0, '1', '', 0, '表', 0),
  (0.1, 1.00000000000000000002, '-00:00:00.1', 0, ~0, '1', '', 0, '表', 0),
  (3.402823466e38, 0, '838:59:59', 2155, 0, 'none', 'a,b', '2020-00-00', '', 0),
  (7.038531e-26, -1, 0, 1901, 1, '2', 'b', '9999-12-31', 'a', 0);
CREATE TABLE ends_a_batch (id INT);
UPDATE s SET n = LENGTH(k);
UPDATE b SET n = ASCII(k);
UPDATE u SET n = k % 7;
UPDATE m SET n = d * 1e20 % 7 + y;
CREATE TABLE ends_another (id INT);
DELETE FROM s WHERE k <> '';
DELETE FROM b WHERE n <> 97;
DELETE FROM u WHERE k > 0 AND k < ~0;
DELETE FROM m WHERE d <> 1.00000000000000000002;
