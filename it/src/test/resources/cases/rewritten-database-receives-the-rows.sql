-- @options --replicate-rewrite-db=app->copy --replicate-do-db=copy
-- @replicas CREATE DATABASE copy
-- @unlike-source
-- @expect SELECT id FROM copy.t => 2
CREATE TABLE t (id INT PRIMARY KEY);
INSERT INTO app.t VALUES (1), (2);
DELETE FROM t WHERE id = 1;
