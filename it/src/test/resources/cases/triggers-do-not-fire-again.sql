-- @stops[sql] trigger
-- @expect[rows] SELECT COUNT(*) FROM history => 5
CREATE TABLE account (id INT PRIMARY KEY, balance INT);
CREATE TABLE history (id INT AUTO_INCREMENT PRIMARY KEY, what VARCHAR(20));
DELIMITER //
CREATE TRIGGER bonus BEFORE INSERT ON account FOR EACH ROW BEGIN
  SET NEW.balance = NEW.balance + 100; -- once only; it's in the row
  INSERT INTO history (what) VALUES ('opened;');
END//
DELIMITER ;
CREATE TRIGGER fee BEFORE INSERT ON account FOR EACH ROW PRECEDES bonus SET NEW.balance = NEW.balance - 1;
CREATE TRIGGER changed AFTER UPDATE ON account FOR EACH ROW INSERT INTO history (what) VALUES (NEW.balance - OLD.balance);
CREATE TRIGGER closed BEFORE DELETE ON account FOR EACH ROW INSERT INTO history (what) VALUES ('closed');
INSERT INTO account VALUES (1, 0), (2, 50);
UPDATE account SET balance = balance * 2;
DELETE FROM account WHERE id = 1;
DROP TRIGGER closed;
