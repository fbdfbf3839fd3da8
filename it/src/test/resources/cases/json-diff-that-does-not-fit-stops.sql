-- @since 8.0
-- @setup CREATE TABLE t (id INT PRIMARY KEY, j JSON)
-- @source INSERT INTO t VALUES (1, JSON_OBJECT('pad', REPEAT('x', 200), 'list', JSON_ARRAY(1)))
-- @replicas INSERT INTO t VALUES (1, '{"pad": "drifted", "list": 1}')
-- @error 3648
SET binlog_row_value_options = PARTIAL_JSON;
UPDATE t SET j = JSON_REPLACE(j, '$.list[0]', 2);
