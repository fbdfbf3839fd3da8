-- CONVERT TO keeps the bytes of a member, which are then no UTF-8.
-- @since 8.0
CREATE TABLE t (id INT PRIMARY KEY, e ENUM('é', 'q')) CHARSET latin1;
ALTER TABLE t CONVERT TO CHARSET utf8mb3;
INSERT INTO t VALUES (1, 1), (2, 2);
ALTER TABLE t ADD i INT FIRST;
INSERT INTO t VALUES (0, 3, 1), (0, 4, 2);
