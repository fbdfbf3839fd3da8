-- @options --replicate-wild-ignore-table=app.x%
-- @setup CREATE TABLE a (id INT); CREATE TABLE b (id INT); CREATE TABLE c (id INT); CREATE TABLE d (id INT);
--   CREATE TABLE x1 (id INT); CREATE TABLE x2 (id INT); INSERT INTO c VALUES (3); INSERT INTO d VALUES (4)
-- @unlike-source
-- @unlike-native[safe]
-- @expect[safe] SHOW TABLES => c; d; e; x1; x2
-- @expect[safe] SELECT id FROM c => 4
-- @expect[native] SHOW TABLES => a; b; c; d; x1; x2
ANALYZE TABLE x1, a;
DROP TABLE x1, a;
RENAME TABLE x2 TO x3, b TO e;
RENAME TABLE c TO x9, d TO c, x9 TO d;
