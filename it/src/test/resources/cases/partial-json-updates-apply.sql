-- @since 8.0
CREATE TABLE t (id INT PRIMARY KEY, a JSON, n INT, b JSON);
SET @document = JSON_OBJECT('pad', REPEAT('x', 300), 'list', JSON_ARRAY(1, 2, 3), 'odd "key"', 'some text', 'n', 1);
INSERT INTO t VALUES (1, @document, 0, @document), (2, @document, 0, NULL);
SET binlog_row_value_options = PARTIAL_JSON;
UPDATE t SET a = JSON_SET(a, '$.n', 2), n = 1;
UPDATE t SET a = JSON_REMOVE(a, '$.list[0]'), b = JSON_REPLACE(b, '$."odd \\"key\\""', 'less');
UPDATE t SET a = JSON_SET(a, '$.list[2]', 9) WHERE id = 1;
SET binlog_row_image = MINIMAL;
UPDATE t SET b = JSON_REMOVE(JSON_SET(b, '$.list[1]', TRUE, '$.n', 3), '$.list[2]') WHERE id = 1;
UPDATE t SET a = JSON_SET(a, '$.fresh', JSON_ARRAY(1)) WHERE id = 2;
