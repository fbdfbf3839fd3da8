-- @replicas SET GLOBAL sql_mode = 'TRADITIONAL'
SET sql_mode = 'ANSI';
CREATE TABLE "quoted ""name" ("a b" REAL, c VARCHAR(20) AS ('x' || "a b"));
INSERT INTO "quoted ""name" ("a b") VALUES (1.5);
CREATE PROCEDURE joined() SELECT 'a' || 'b';
SET sql_mode = 'NO_BACKSLASH_ESCAPES';
CREATE TABLE slashes (path VARCHAR(20) DEFAULT 'c:\new') COMMENT 'two \\';
SET sql_mode = '';
CREATE TABLE lenient (d DATE DEFAULT '0000-00-00', s VARCHAR(9));
INSERT INTO lenient (s) VALUES ('too long');
ALTER TABLE lenient MODIFY s VARCHAR(3);
SET foreign_key_checks = 0;
CREATE TABLE orphan (p INT, FOREIGN KEY (p) REFERENCES not_yet (id));
