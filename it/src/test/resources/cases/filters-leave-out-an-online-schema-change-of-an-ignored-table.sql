-- @options --replicate-wild-ignore-table=app.\_t\_% --replicate-ignore-table=app.t
-- @source CREATE TABLE t (id INT PRIMARY KEY)
-- @unlike-source
-- @expect SELECT COUNT(*) FROM information_schema.tables WHERE table_schema = 'app' => 0
CREATE TABLE `app`.`_t_new` (id INT PRIMARY KEY);
ALTER TABLE `app`.`_t_new` ADD c INT;
CREATE TRIGGER `pt_ins` AFTER INSERT ON `app`.`t` FOR EACH ROW REPLACE INTO `app`.`_t_new` (id) VALUES (NEW.id);
INSERT t VALUES (1);
ANALYZE TABLE `app`.`_t_new`;
RENAME TABLE `app`.`t` TO `app`.`_t_old`, `app`.`_t_new` TO `app`.`t`;
DROP TABLE IF EXISTS `app`.`_t_old`;
DROP TRIGGER IF EXISTS `app`.`pt_ins`;
