CREATE TABLE orders (id INT PRIMARY KEY, total INT);
INSERT INTO orders VALUES (1, 10), (2, 20);
CREATE TABLE _orders_new LIKE orders;
ALTER TABLE _orders_new ADD note VARCHAR(9) DEFAULT 'none' AFTER id, MODIFY total BIGINT UNSIGNED;
INSERT INTO _orders_new (id, total) SELECT id, total FROM orders;
UPDATE orders SET total = 21 WHERE id = 2;
REPLACE INTO _orders_new (id, total) VALUES (2, 21);
RENAME TABLE orders TO _orders_old, _orders_new TO orders;
INSERT INTO orders VALUES (3, 'new', 18446744073709551615);
-- Swapped back, then replaced by a table of the same name.
RENAME TABLE orders TO spare, _orders_old TO orders, spare TO _orders_old;
INSERT INTO orders VALUES (4, 40);
DROP TABLE _orders_old;
CREATE TABLE _orders_old (word CHAR(3), id INT PRIMARY KEY);
INSERT INTO _orders_old VALUES ('abc', 1);
CREATE DATABASE archive;
ALTER TABLE orders RENAME TO archive.orders;
DELETE FROM archive.orders WHERE id = 1;
