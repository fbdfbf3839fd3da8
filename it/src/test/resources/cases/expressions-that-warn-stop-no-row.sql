-- @since 8.0
SET sql_mode = '';
CREATE TABLE t (id INT PRIMARY KEY, label VARCHAR(9) CHARSET sjis, e ENUM('a'), j JSON,
  weight TINYINT AS (label + 0) STORED, day DATE AS (CAST(label AS DATE)) STORED, ratio INT AS (1 / label), KEY (ratio));
INSERT INTO t (id, label) WITH RECURSIVE n (i) AS (SELECT 1 UNION ALL SELECT i + 1 FROM n WHERE i < 900)
  SELECT i, CONCAT(i - 1, ' kg') FROM n;
CREATE TABLE checked (label VARCHAR(9), CHECK (label + 0 < 100), KEY ((label + 0)));
INSERT INTO checked VALUES ('1 kg'), ('2 kg');
UPDATE t SET label = CONCAT(label, '!'), j = '1' WHERE id < 400;
CREATE TABLE between_batches (n INT);
UPDATE t SET e = 'none' WHERE id < 3;
UPDATE t SET j = '1.0' WHERE id = 3;
DELETE FROM t WHERE id > 800;
UPDATE checked SET label = '3 kg' LIMIT 1;
DELETE FROM checked WHERE label = '2 kg';
CREATE TABLE required (id INT PRIMARY KEY, n INT, next INT AS (n + 1) STORED NOT NULL);
INSERT IGNORE INTO required (id) VALUES (1);
CREATE TABLE after_one_row (n INT);
INSERT IGNORE INTO required (id, n) VALUES (2, NULL), (3, 3);
CREATE TABLE after_two_rows (n INT);
UPDATE required SET n = NULL WHERE id = 3;
