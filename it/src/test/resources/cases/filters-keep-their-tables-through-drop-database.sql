-- @options --replicate-ignore-table=app.local
-- @replicas CREATE TABLE local (id INT)
-- @unlike-native[safe]
-- @expect[safe] SHOW TABLES => again; local
-- @expect[native] SHOW TABLES => again
-- @expect SELECT @@character_set_database, COUNT(*) FROM information_schema.routines WHERE routine_schema = 'app' => latin1, 0
CREATE TABLE parent (id INT PRIMARY KEY);
CREATE TABLE `chîld` (id INT PRIMARY KEY, FOREIGN KEY (id) REFERENCES parent (id));
CREATE VIEW v AS SELECT id FROM parent;
CREATE PROCEDURE p() DO 1;
DROP DATABASE app;
CREATE DATABASE app CHARACTER SET latin1;
CREATE TABLE app.again (id INT PRIMARY KEY);
INSERT INTO app.again VALUES (1);
