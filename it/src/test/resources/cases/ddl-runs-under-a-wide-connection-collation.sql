SET collation_connection = utf32_general_ci;
CREATE TABLE t (id INT PRIMARY KEY);
INSERT INTO t VALUES (1);
ALTER TABLE t ADD n INT;
INSERT INTO t VALUES (2, 2);
