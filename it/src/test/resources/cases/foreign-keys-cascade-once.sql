CREATE TABLE region (id INT PRIMARY KEY, code CHAR(2) NOT NULL UNIQUE, note INT);
CREATE TABLE shop (id INT PRIMARY KEY, region INT,
  FOREIGN KEY (region) REFERENCES region (id) ON DELETE CASCADE ON UPDATE CASCADE);
CREATE TABLE till (id INT PRIMARY KEY, shop INT, FOREIGN KEY (shop) REFERENCES shop (id) ON DELETE CASCADE);
CREATE TABLE advert (code CHAR(2), FOREIGN KEY (code) REFERENCES region (code) ON DELETE SET NULL ON UPDATE CASCADE);
CREATE TABLE staff (id INT PRIMARY KEY, boss INT, FOREIGN KEY (boss) REFERENCES staff (id) ON DELETE CASCADE);
INSERT INTO region VALUES (1, 'no', 0), (2, 'so', 0), (3, 'ea', 0), (4, 'we', 0);
INSERT INTO shop VALUES (10, 1), (11, 1), (20, 2), (30, 3), (40, 4);
INSERT INTO till VALUES (100, 10), (101, 11), (200, 20), (400, 40);
INSERT INTO advert VALUES ('no'), ('no'), ('so'), ('ea');
INSERT INTO staff VALUES (9, NULL), (5, 9), (1, 5), (7, NULL), (2, 7);
UPDATE region SET note = 1;
DELETE FROM region WHERE id = 1;
UPDATE region SET id = 22, code = 'sw' WHERE id = 2;
DELETE FROM staff WHERE id = 9;
-- A parent that comes back has lost its children.
DELETE FROM region WHERE id = 3;
INSERT INTO region VALUES (3, 'ea', 2);
