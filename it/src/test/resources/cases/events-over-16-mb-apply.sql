-- The protocol splits such an event into several packets.
CREATE TABLE t (id INT PRIMARY KEY, n INT, body LONGBLOB);
INSERT INTO t VALUES (1, 0, 'before'), (2, 0, REPEAT(X'00FF27', 5700000)), (3, 0, 'after');
UPDATE t SET n = 1;
