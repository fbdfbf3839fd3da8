-- The replicas' rows differ from the source's behind the indexed prefix.
-- @setup CREATE TABLE t (k VARCHAR(20) NOT NULL, n INT, PRIMARY KEY (k(3)));
--   CREATE TABLE b (k BLOB NOT NULL, n INT, PRIMARY KEY (k(2)));
--   CREATE TABLE w (k VARCHAR(9) CHARSET utf16 NOT NULL, n INT, PRIMARY KEY (k(2)))
-- @source INSERT INTO t VALUES ('abcd', 1), ('a\\%x', 2), ('é', 3); INSERT INTO b VALUES (X'00FF01', 1), (X'210001', 1); INSERT INTO w VALUES ('€ax', 1)
-- @replicas INSERT INTO t VALUES ('ABCz', 1), ('a\\%y', 2), ('e', 3); INSERT INTO b VALUES (X'00FF02', 1), (X'210002', 1); INSERT INTO w VALUES ('€ay', 1)
UPDATE t SET n = n + 10 WHERE n <> 2;
DELETE FROM t WHERE n = 2;
UPDATE b SET n = 2;
UPDATE w SET n = 2;
