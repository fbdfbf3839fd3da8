-- @source CREATE TABLE t (id INT PRIMARY KEY, a INT, b INT, s VARCHAR(3), e ENUM('x', 'y'), d DATETIME, j JSON)
-- @replicas CREATE TABLE t (id INT PRIMARY KEY, a INT NOT NULL DEFAULT 7, b INT NOT NULL, s VARCHAR(3) NOT NULL,
--   e ENUM('x', 'y') NOT NULL, d DATETIME NOT NULL, j JSON NOT NULL)
-- @unlike-source
-- @stops[safe] --allow-loss
INSERT INTO t (id) VALUES (1);
INSERT INTO t VALUES (2, 2, 2, 'two', 'y', '2020-02-02', '2');
CREATE TABLE ends_the_batch (id INT);
UPDATE t SET a = NULL, b = NULL, s = NULL, e = NULL, d = NULL, j = NULL WHERE id = 2;
