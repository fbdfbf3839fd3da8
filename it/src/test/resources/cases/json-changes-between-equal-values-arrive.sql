CREATE TABLE t (id INT PRIMARY KEY, n INT, j JSON);
INSERT INTO t VALUES (1, 0, '[1]');
ALTER TABLE t COMMENT 'ends the batch';
UPDATE t SET j = '[2]';
UPDATE t SET j = '[1.0]';
