-- @options --replicate-rewrite-db=shop->copy
-- @replicas[native] CREATE DATABASE copy
-- @unlike-source
-- @unlike-native[safe]
-- @expect[safe] SELECT * FROM copy.v => 1, shop.shop!
-- @expect[safe] SELECT * FROM copy.log => 1
-- @expect[safe] SELECT COUNT(*) FROM information_schema.schemata WHERE schema_name = 'shop' => 0
-- @expect[native] SELECT * FROM shop.v => 1, shop.shop!
SET binlog_format = STATEMENT;
CREATE DATABASE shop;
CREATE TABLE shop.shop (id INT PRIMARY KEY, note VARCHAR(20));
CREATE TABLE shop.log (id INT, FOREIGN KEY (id) REFERENCES shop.shop (id));
CREATE TRIGGER shop.g AFTER INSERT ON shop.shop FOR EACH ROW INSERT INTO shop.log VALUES (NEW.id);
CREATE VIEW shop.v AS SELECT shop.id, shop.shop.note FROM shop.shop;
CREATE FUNCTION shop.mark() RETURNS CHAR(1) DETERMINISTIC RETURN '!';
INSERT INTO shop.shop VALUES (1, 'shop.shop');
UPDATE shop.shop SET shop.note = CONCAT(shop.note, shop.mark());
