CREATE TABLE t (id INT AUTO_INCREMENT PRIMARY KEY, j JSON);
INSERT INTO t (j) VALUES ('null'), (NULL), ('true'), ('""'), ('[]'), ('{}'), ('-0.0'), ('1e308'), ('5e-324'),
  ('[32767, 32768, -32768, -32769, 2147483648, -9223372036854775808, 9223372036854775808]'),
  ('{"": 1, "é": "\\u0000\\"\\\\😀", "bb": {"a": [[], {"c": false}]}, "it''s": 1.0}'),
  (CAST(DATE'1000-01-01' AS JSON)), (CAST(CAST(0.50 AS DECIMAL(3, 2)) AS JSON)),
  (JSON_OBJECT('time', TIME'-630:59:59', 'at', TIMESTAMP'9999-12-31 23:59:59.999999', 'u', CAST(7 AS UNSIGNED),
    /*!80000 'bytes', X'', */ 'nested', JSON_ARRAY(-12345678901234567890.000000001, X'DEAD00', 3e0))),
  (JSON_ARRAY(REPEAT('long ', 14000), 1, JSON_OBJECT('k', 70000)));
CREATE TABLE typed (ts TIMESTAMP(3) NULL, b BLOB, bits BIT(9));
INSERT INTO typed VALUES ('2030-01-02 03:04:05.678', 'blob', 257);
INSERT INTO t (j) SELECT JSON_ARRAY(ts, b, bits) FROM typed;
UPDATE t SET id = id + 100;
