-- @options --replica-type-conversions=ALL_NON_LOSSY
-- @source CREATE TABLE t (id SMALLINT PRIMARY KEY, d DECIMAL(5, 2), f FLOAT, s VARCHAR(5), b BIT(3))
-- @replicas CREATE TABLE t (id BIGINT PRIMARY KEY, d DECIMAL(12, 4), f DOUBLE, s TEXT, b BIT(20), extra INT DEFAULT 4)
-- @unlike-source
-- @expect SELECT id, d, f, s, b + 0, extra FROM t => -32768, -999.9900, 0.5, éa, 5, 4
INSERT INTO t VALUES (-32768, -999.99, 0.5, 'old', 5), (2, NULL, NULL, NULL, NULL);
UPDATE t SET s = 'éa';
DELETE FROM t WHERE id = 2;
