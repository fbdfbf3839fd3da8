-- @options --replicate-do-db=app
-- @source CREATE DATABASE other
-- @replicas[native] CREATE DATABASE other
-- @unlike-source
-- @unlike-native[safe]
-- @expect[safe] SELECT table_schema, table_name FROM information_schema.tables WHERE table_name LIKE 'made%' => app, made_from_outside
-- @expect[native] SELECT table_schema, table_name FROM information_schema.tables WHERE table_name LIKE 'made%' => other, made_from_inside
-- @expect[safe] SELECT * FROM made_from_outside => 1, other
-- @expect[safe] SELECT routine_schema FROM information_schema.routines WHERE routine_name = 'made' => app
-- @expect[native] SELECT routine_schema FROM information_schema.routines WHERE routine_name = 'made' => other
SET binlog_format = STATEMENT;
CREATE TABLE other.made_from_inside (id INT PRIMARY KEY);
CREATE PROCEDURE other.made() DO 1;
USE other;
CREATE TABLE app.made_from_outside (id INT PRIMARY KEY, place VARCHAR(20));
CREATE PROCEDURE app.made() DO 1;
INSERT INTO app.made_from_outside VALUES (1, DATABASE());
