-- @since 8.0
-- @expect[safe] SELECT COUNT(*) FROM mysql.user WHERE user = 'reader' => 0
-- @expect[native] SELECT table_name FROM mysql.tables_priv WHERE user = 'reader' => t
CREATE TABLE t (id INT PRIMARY KEY);
CREATE USER reader IDENTIFIED BY 'it''s secret';
GRANT SELECT ON t TO reader;
ALTER USER reader ACCOUNT LOCK;
FLUSH PRIVILEGES;
