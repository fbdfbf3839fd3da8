-- The driver still sends UTF-8, so under latin1 each é is two characters. MySQL's replica makes four of them.
-- @since 8.0
-- @unlike-native[safe]
-- @unlike-source[native]
SET NAMES latin1, sql_mode = 'NO_BACKSLASH_ESCAPES';
CREATE TABLE t (`é` VARCHAR(9) DEFAULT 'é\\');
INSERT INTO t () VALUES ();
CREATE TABLE selected SELECT * FROM t;
-- A client's statement in the server's layout means what the client's character set says.
CREATE TABLE `pasted` (
  `é` varchar(9) DEFAULT 'é\\'
) ENGINE=MyISAM;
CREATE TEMPORARY TABLE scratch LIKE t;
CREATE TABLE alike LIKE scratch;
CREATE VIEW `vé` (`cé`) AS SELECT 'é';
CREATE PROCEDURE `pé`(`é` INT) SELECT 'é';
CREATE FUNCTION `fé`() RETURNS INT DETERMINISTIC RETURN LENGTH('é');
