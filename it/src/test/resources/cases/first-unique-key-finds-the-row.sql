-- The first key is the first in the table's definition, not by name.
-- @setup CREATE TABLE t (a INT NOT NULL, b INT NOT NULL, c INT NOT NULL, UNIQUE m (b), UNIQUE z (c), UNIQUE a (a))
-- @source INSERT INTO t VALUES (1, 2, 3)
-- @replicas INSERT INTO t VALUES (1, 10, 10), (20, 2, 20), (30, 30, 3)
-- @unlike-source
-- @expect SELECT a FROM t ORDER BY a => 1; 30
DELETE FROM t;
