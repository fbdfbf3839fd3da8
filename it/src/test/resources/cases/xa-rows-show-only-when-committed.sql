-- @since 8.0
-- @expect SELECT id, n FROM t ORDER BY id => 1, 1; 3, 0; 4, 0; 6, 0
CREATE TABLE t (id INT PRIMARY KEY, n INT);
INSERT INTO t VALUES (1, 0), (2, 0);
XA START X'00FF27', 'branch', 7; UPDATE t SET n = 1 WHERE id = 1; DELETE FROM t WHERE id = 2;
XA END X'00FF27', 'branch', 7; XA PREPARE X'00FF27', 'branch', 7;
XA START 'undone'; INSERT INTO t VALUES (3, 99); XA END 'undone'; XA PREPARE 'undone';
INSERT INTO t VALUES (4, 0);
CREATE TABLE between_the_phases (n INT);
FLUSH BINARY LOGS;
XA ROLLBACK 'undone';
XA COMMIT X'00FF27', 'branch', 7;
-- An id can be used again.
XA START 'undone'; INSERT INTO t VALUES (3, 0); XA END 'undone'; XA PREPARE 'undone'; XA COMMIT 'undone';
XA START 'early'; INSERT INTO t VALUES (5, 0); XA END 'early'; XA ROLLBACK 'early';
XA START 'short'; INSERT INTO t VALUES (6, 0); XA END 'short'; XA COMMIT 'short' ONE PHASE;
XA START 'left open'; INSERT INTO t VALUES (7, 0); XA END 'left open'; XA PREPARE 'left open';
