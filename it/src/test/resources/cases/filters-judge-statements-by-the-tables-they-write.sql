-- @since 8.0
-- @options --replicate-ignore-table=app.b
-- @setup CREATE TABLE a (id INT PRIMARY KEY, x INT); CREATE TABLE b (id INT PRIMARY KEY, y INT);
--   INSERT INTO a VALUES (1, 0), (2, 0), (3, 0); INSERT INTO b VALUES (1, 0), (2, 0), (3, 0)
-- @unlike-source
-- @stops[safe] app.b
-- @expect[native] SELECT * FROM a => 1, 111; 2, 111
-- @expect[safe] SELECT * FROM a => 1, 0; 2, 0; 3, 0
-- @expect SELECT * FROM b => 1, 0; 2, 0; 3, 0
SET binlog_format = STATEMENT;
UPDATE b JOIN a USING (id) SET x = x + 1;
UPDATE b JOIN a USING (id) SET y = y + 1;
UPDATE a AS b, b AS a SET b.x = b.x + 10 WHERE a.id = b.id;
WITH w AS (SELECT id FROM b) UPDATE a JOIN w USING (id) SET x = x + 100;
DELETE gone FROM b JOIN a AS gone USING (id) WHERE id = 3;
DELETE FROM gone USING b AS gone JOIN a USING (id) WHERE id = 2;
UPDATE a JOIN b USING (id) SET x = 0, y = 0;
