-- @since 8.0
-- @setup CREATE TABLE t (id INT PRIMARY KEY, j JSON); CREATE TABLE keyless (j JSON);
--   INSERT INTO keyless VALUES (JSON_OBJECT('pad', REPEAT('x', 200), 'n', 1))
-- @source INSERT INTO t VALUES (1, JSON_OBJECT('pad', REPEAT('x', 200), 'a]', 1, 'list', JSON_ARRAY(1, 2)))
-- @replicas INSERT INTO t VALUES (1, '{"own": true, "a]": 1, "list": [7, 8, 9]}')
-- @unlike-source
SET binlog_row_value_options = PARTIAL_JSON;
UPDATE t SET j = JSON_SET(j, '$."a]"', CAST(2 AS UNSIGNED), '$.list[2]', DATE'2020-02-02', '$."new]"', NULL);
UPDATE t SET j = JSON_REMOVE(j, '$.list[0]', '$.list[0]');
UPDATE keyless SET j = JSON_SET(j, '$.n', 2);
UPDATE keyless SET j = JSON_SET(j, '$.n', 2e0);
