-- @options --replicate-rewrite-db=shop->copy
-- @replicas[native] CREATE DATABASE copy
-- @unlike-source
-- @unlike-native[safe]
-- @expect[safe] SELECT * FROM copy.v => 2.5
SET binlog_format = STATEMENT;
CREATE DATABASE shop;
CREATE TABLE shop.2024_orders (1st DECIMAL(2, 1));
CREATE TABLE shop.1e1 LIKE shop.2024_orders;
INSERT INTO shop.2024_orders VALUES (1.5);
UPDATE shop.2024_orders SET shop.2024_orders.1st = shop.2024_orders.1st + 1;
RENAME TABLE shop.2024_orders TO shop.2024;
CREATE VIEW shop.v AS SELECT shop.2024.1st FROM shop.2024;
