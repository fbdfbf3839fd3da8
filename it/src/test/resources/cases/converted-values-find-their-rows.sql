-- @options --replica-type-conversions=ALL_LOSSY,ALL_NON_LOSSY --allow-loss=%.%.%
-- @source CREATE TABLE keyless (i INT, d DECIMAL(8,3), f DOUBLE, c VARCHAR(9), b BINARY(2), t TEXT, s BIT(9));
--   CREATE TABLE keyed (i SMALLINT, c CHAR(4), n INT, PRIMARY KEY (i, c))
-- @replicas CREATE TABLE keyless (i TINYINT, d DECIMAL(4,1), f FLOAT, c CHAR(3), b VARBINARY(4), t VARCHAR(2), s BIT(2));
--   CREATE TABLE keyed (i BIGINT, c VARCHAR(8), n INT, PRIMARY KEY (i, c))
-- @unlike-source
-- @expect SELECT i, d, c, HEX(b), t FROM keyless => -128, 999.9, ab, 6100, é€
-- @expect SELECT * FROM keyed => -3, b, 1
INSERT INTO keyless VALUES (1000, 12345.678, 0.1, 'ab cd', 'a', 'é€😀', 300), (1, -0.04, 1e300, ' ', '', '', 0);
INSERT INTO keyed VALUES (-1, 'a ', 1), (2, '', 2);
CREATE TABLE ends_the_batch (id INT PRIMARY KEY);
UPDATE keyless SET i = -1000 WHERE i = 1000;
DELETE FROM keyless WHERE i = 1;
UPDATE keyed SET i = -3, c = 'b' WHERE n = 1;
DELETE FROM keyed WHERE n = 2;
