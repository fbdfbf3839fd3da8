-- @since 8.0
-- @source SET sql_generate_invisible_primary_key = ON; CREATE TABLE theirs (n INT, s TEXT);
--   SET sql_generate_invisible_primary_key = OFF; CREATE TABLE ours (n INT, s TEXT)
-- @replicas SET sql_generate_invisible_primary_key = ON; CREATE TABLE ours (n INT, s TEXT);
--   SET sql_generate_invisible_primary_key = OFF; CREATE TABLE theirs (n INT, s TEXT)
-- @unlike-source
-- @expect SELECT my_row_id, n, s FROM ours ORDER BY 1 => 1, 7, a; 3, 4, c
-- @expect SELECT n, s FROM theirs ORDER BY 1 => 4, c; 7, a
INSERT INTO theirs VALUES (9, 'a'), (2, 'b');
INSERT INTO ours VALUES (9, 'a'), (2, 'b');
INSERT INTO theirs VALUES (4, 'c');
INSERT INTO ours VALUES (4, 'c');
UPDATE theirs SET n = 7 WHERE s = 'a';
UPDATE ours SET n = 7 WHERE s = 'a';
DELETE FROM theirs WHERE n = 2;
DELETE FROM ours WHERE n = 2;
