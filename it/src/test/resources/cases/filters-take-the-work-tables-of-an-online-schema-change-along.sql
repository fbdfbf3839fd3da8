-- @options --replicate-do-table=app.t
-- @error[native] 1146
-- @unlike-native[safe]
-- @expect[native] SELECT * FROM t => 1
-- @expect[safe] SELECT * FROM t => 1, NULL; 2, 2
CREATE TABLE t (id INT PRIMARY KEY);
INSERT INTO t VALUES (1);
CREATE TABLE _t_gho LIKE t;
ALTER TABLE _t_gho ADD note INT;
INSERT INTO _t_gho (id) SELECT id FROM t;
RENAME TABLE t TO _t_del, _t_gho TO t;
DROP TABLE IF EXISTS _t_del;
INSERT INTO t VALUES (2, 2);
