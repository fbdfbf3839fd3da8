-- @expect SELECT id FROM child ORDER BY id => 1; 2
CREATE TABLE parent (id INT PRIMARY KEY);
CREATE TABLE child (id INT PRIMARY KEY, parent INT, FOREIGN KEY (parent) REFERENCES parent (id) ON DELETE CASCADE);
BEGIN;
INSERT INTO parent VALUES (2), (3);
SET foreign_key_checks = 0;
INSERT INTO child VALUES (1, 404), (2, 2);
DELETE FROM parent WHERE id = 2;
SET foreign_key_checks = 1;
INSERT INTO child VALUES (3, 3);
DELETE FROM parent WHERE id = 3;
COMMIT;
