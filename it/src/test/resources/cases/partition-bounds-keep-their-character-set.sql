-- A session that opens a table reads its partitions' bounds under its own collation_connection.
CREATE TABLE ranged (l VARCHAR(5) CHARSET latin1 PRIMARY KEY, n INT)
  PARTITION BY RANGE COLUMNS (l) (PARTITION p0 VALUES LESS THAN ('é'), PARTITION p1 VALUES LESS THAN (MAXVALUE));
CREATE TABLE listed (u VARCHAR(5) CHARSET utf32, n INT, PRIMARY KEY (u))
  PARTITION BY LIST COLUMNS (u) (PARTITION p0 VALUES IN ('a'), PARTITION p1 VALUES IN ('é', 'bb'));
FLUSH TABLES;
INSERT INTO ranged VALUES ('c', 0), ('d', 0), ('é', 0), ('f', 0);
INSERT INTO listed VALUES ('a', 0), ('é', 0), ('bb', 0);
UPDATE ranged SET n = 1;
DELETE FROM listed WHERE u = 'é';
-- @expect SELECT l FROM ranged PARTITION (p0) ORDER BY l => c; d
-- @expect SELECT COUNT(*) FROM listed PARTITION (p1) => 1
