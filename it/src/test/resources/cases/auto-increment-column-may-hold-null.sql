-- SHOW CREATE TABLE prints this column in words that make it NOT NULL.
CREATE TABLE t (id INT PRIMARY KEY, n INT AUTO_INCREMENT NULL, KEY (n));
INSERT INTO t VALUES (1, 5), (2, 6), (3, NULL);
UPDATE t SET n = NULL WHERE id = 1;
INSERT INTO t (id) VALUES (4);
-- @expect SELECT n FROM t WHERE id < 4 ORDER BY id => NULL; 6; NULL
