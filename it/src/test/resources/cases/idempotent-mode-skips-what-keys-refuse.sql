-- @options --replica-exec-mode=IDEMPOTENT
-- @setup CREATE TABLE parent (id INT PRIMARY KEY, u INT UNIQUE, note CHAR(3) DEFAULT 'new');
--   CREATE TABLE child (id INT PRIMARY KEY, parent INT, FOREIGN KEY (parent) REFERENCES parent (id) ON DELETE CASCADE);
--   CREATE TABLE held (id INT PRIMARY KEY, child INT, FOREIGN KEY (child) REFERENCES child (id));
--   CREATE TABLE plain (id INT PRIMARY KEY, u INT UNIQUE, e ENUM('a'), note CHAR(3) DEFAULT 'new');
--   INSERT INTO parent VALUES (1, 1, 'old'); INSERT INTO child VALUES (1, 1)
-- @source INSERT INTO parent VALUES (9, 9, 'old')
-- @replicas INSERT INTO parent VALUES (2, 20, 'old'), (3, 3, 'old'); INSERT INTO child VALUES (2, 2);
--   INSERT INTO held VALUES (1, 1); INSERT INTO plain VALUES (1, 10, 'a', 'one'), (20, 2, 'a', 'two'),
--   (3, 30, 'a', 'pk'), (33, 3, 'a', 'u')
-- @unlike-source
INSERT INTO parent VALUES (2, 2, 'new');
UPDATE parent SET u = 3 WHERE id = 1;
INSERT INTO child VALUES (8, 1), (9, 9), (10, 1);
DELETE FROM child WHERE id IN (1, 8);
SET binlog_row_image = MINIMAL, sql_mode = '';
INSERT INTO plain (id, u, e) VALUES (1, 1, 'a'), (2, 2, 'none'), (3, 3, 'a');
