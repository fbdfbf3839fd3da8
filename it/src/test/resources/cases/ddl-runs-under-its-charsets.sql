-- The driver still sends UTF-8, so under latin1 each é is two characters.
SET NAMES latin1;
CREATE TABLE `café` (`é` VARCHAR(9) DEFAULT 'é', e ENUM('é', 'x')) COMMENT 'é';
INSERT INTO `café` () VALUES ();
CREATE VIEW greeting AS SELECT 'é' AS word;
SET NAMES utf8mb4 COLLATE utf8mb4_bin;
CREATE TABLE `表 ``1``.x` (`列` VARCHAR(9) DEFAULT '値');
INSERT INTO `表 ``1``.x` () VALUES ();
CREATE FUNCTION same() RETURNS INT DETERMINISTIC RETURN 'a' = 'A';
SET collation_server = cp1251_bulgarian_ci;
CREATE DATABASE inherits;
CREATE TABLE inherits.t (s CHAR(3));
ALTER DATABASE inherits CHARACTER SET latin2;
CREATE TABLE inherits.u (s CHAR(3));
