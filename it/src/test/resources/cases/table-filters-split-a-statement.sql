-- @options --replicate-wild-ignore-table=app.log% --replicate-ignore-table=app.cache --replicate-ignore-db=private
-- @setup CREATE TABLE kept (n INT); CREATE TABLE log_2030 (n INT); CREATE TABLE cache (n INT)
-- @source CREATE DATABASE private; CREATE TABLE private.t (n INT)
-- @unlike-source
-- @expect SELECT n, (SELECT COUNT(*) FROM log_2030), (SELECT COUNT(*) FROM cache) FROM kept => 2, 0, 0
INSERT INTO kept VALUES (1);
INSERT INTO log_2030 VALUES (1);
INSERT INTO cache VALUES (1);
INSERT INTO private.t VALUES (1);
UPDATE kept, log_2030, private.t SET kept.n = 2, log_2030.n = 2, private.t.n = 2;
CREATE TABLE log_2031 (n INT);
