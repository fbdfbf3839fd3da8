
CREATE DATABASE /*!32312 IF NOT EXISTS*/ `baton` /*!40100 DEFAULT CHARACTER SET utf8mb4 COLLATE utf8mb4_bin */ /*!80016 DEFAULT ENCRYPTION='N' */;

USE `baton`;
/*!40101 SET @saved_cs_client     = @@character_set_client */;
/*!50503 SET character_set_client = utf8mb4 */;
CREATE TABLE `checkpoint` (
  `channel` varchar(64) COLLATE utf8mb4_bin NOT NULL,
  `format_version` int NOT NULL,
  `source_uuid` varchar(36) COLLATE utf8mb4_bin NOT NULL,
  `source_server_id` bigint NOT NULL,
  `epoch` bigint NOT NULL,
  `sequence_number` bigint NOT NULL,
  `gtids` mediumtext COLLATE utf8mb4_bin NOT NULL,
  `source_file` varchar(512) COLLATE utf8mb4_bin NOT NULL,
  `source_offset` bigint NOT NULL,
  `source_file_created` bigint NOT NULL,
  `source_sessions` mediumtext COLLATE utf8mb4_bin NOT NULL,
  `intent` varchar(255) COLLATE utf8mb4_bin DEFAULT NULL,
  PRIMARY KEY (`channel`)
) ENGINE=InnoDB DEFAULT CHARSET=utf8mb4 COLLATE=utf8mb4_bin;
/*!40101 SET character_set_client = @saved_cs_client */;
INSERT INTO `checkpoint` VALUES ('ap',1,'09d59a7f-06e9-11f2-bc41-02fc00000001',1,1798920971969,0,'09d59a7f-06e9-11f2-bc41-02fc00000001:1-25','binlog.000001',4,0,'',NULL),('eu',1,'09d59a7f-06e9-11f2-bc41-02fc00000001',1,1798920973138,2,'09d59a7f-06e9-11f2-bc41-02fc00000001:1-30','binlog.000001',8240,1798920967,'',NULL),('us',1,'09d59a7f-06e9-11f2-bc41-02fc00000001',1,1798920969683,0,'09d59a7f-06e9-11f2-bc41-02fc00000001:1-25','binlog.000001',4,0,'',NULL);
/*!40101 SET @saved_cs_client     = @@character_set_client */;
/*!50503 SET character_set_client = utf8mb4 */;
CREATE TABLE `copy` (
  `channel` varchar(64) COLLATE utf8mb4_bin NOT NULL,
  `filters` mediumtext COLLATE utf8mb4_bin NOT NULL,
  `first_done` tinyint(1) NOT NULL,
  PRIMARY KEY (`channel`)
) ENGINE=InnoDB DEFAULT CHARSET=utf8mb4 COLLATE=utf8mb4_bin;
/*!40101 SET character_set_client = @saved_cs_client */;
INSERT INTO `copy` VALUES ('ap','- WILD_DO_TABLE=added.%25\n',1),('eu','- WILD_DO_TABLE=s_.%25 WILD_DO_TABLE=bank.%25 ROUTE=s_.t-%3Eshop.t SOURCE_COLUMN=origin\n',1),('us','- WILD_DO_TABLE=initial.%25\n',0);
/*!40101 SET @saved_cs_client     = @@character_set_client */;
/*!50503 SET character_set_client = utf8mb4 */;
CREATE TABLE `copy_chunk` (
  `channel` varchar(64) COLLATE utf8mb4_bin NOT NULL,
  `source_database` varchar(64) COLLATE utf8mb4_bin NOT NULL,
  `source_name` varchar(64) COLLATE utf8mb4_bin NOT NULL,
  `number` int NOT NULL,
  `key_range` mediumtext COLLATE utf8mb4_bin NOT NULL,
  `definition` varchar(36) COLLATE utf8mb4_bin NOT NULL,
  `row_count` bigint NOT NULL,
  `snapshot` mediumtext COLLATE utf8mb4_bin NOT NULL,
  `read_until` mediumtext COLLATE utf8mb4_bin NOT NULL,
  PRIMARY KEY (`channel`,`source_database`,`source_name`,`number`)
) ENGINE=InnoDB DEFAULT CHARSET=utf8mb4 COLLATE=utf8mb4_bin;
/*!40101 SET character_set_client = @saved_cs_client */;
INSERT INTO `copy_chunk` VALUES ('ap','added','items',0,';11','1f60e993-fc25-3c23-9ade-41387173b2a3',10,'binlog.000001\n6804\n09d59a7f-06e9-11f2-bc41-02fc00000001:1-25','binlog.000001\n6804\n09d59a7f-06e9-11f2-bc41-02fc00000001:1-25'),('ap','added','items',1,'11;21','1f60e993-fc25-3c23-9ade-41387173b2a3',10,'binlog.000001\n6804\n09d59a7f-06e9-11f2-bc41-02fc00000001:1-25','binlog.000001\n6804\n09d59a7f-06e9-11f2-bc41-02fc00000001:1-25'),('us','initial','done',0,';','d32c4746-b589-3be0-ac90-e4a3eccd9ad8',1,'binlog.000001\n6804\n09d59a7f-06e9-11f2-bc41-02fc00000001:1-25','binlog.000001\n6804\n09d59a7f-06e9-11f2-bc41-02fc00000001:1-25'),('us','initial','items',0,';11','1f60e993-fc25-3c23-9ade-41387173b2a3',10,'binlog.000001\n6804\n09d59a7f-06e9-11f2-bc41-02fc00000001:1-25','binlog.000001\n6804\n09d59a7f-06e9-11f2-bc41-02fc00000001:1-25'),('us','initial','items',1,'11;21','1f60e993-fc25-3c23-9ade-41387173b2a3',10,'binlog.000001\n6804\n09d59a7f-06e9-11f2-bc41-02fc00000001:1-25','binlog.000001\n6804\n09d59a7f-06e9-11f2-bc41-02fc00000001:1-25');
/*!40101 SET @saved_cs_client     = @@character_set_client */;
/*!50503 SET character_set_client = utf8mb4 */;
CREATE TABLE `copy_object` (
  `channel` varchar(64) COLLATE utf8mb4_bin NOT NULL,
  `type` varchar(16) COLLATE utf8mb4_bin NOT NULL,
  `source_database` varchar(64) COLLATE utf8mb4_bin NOT NULL,
  `source_name` varchar(64) COLLATE utf8mb4_bin NOT NULL,
  `number` int NOT NULL,
  `settings` blob NOT NULL,
  `definition` longblob NOT NULL,
  PRIMARY KEY (`channel`,`number`)
) ENGINE=InnoDB DEFAULT CHARSET=utf8mb4 COLLATE=utf8mb4_bin;
/*!40101 SET character_set_client = @saved_cs_client */;
/*!40101 SET @saved_cs_client     = @@character_set_client */;
/*!50503 SET character_set_client = utf8mb4 */;
CREATE TABLE `copy_table` (
  `channel` varchar(64) COLLATE utf8mb4_bin NOT NULL,
  `source_database` varchar(64) COLLATE utf8mb4_bin NOT NULL,
  `source_name` varchar(64) COLLATE utf8mb4_bin NOT NULL,
  `state` varchar(16) COLLATE utf8mb4_bin NOT NULL,
  `later_indexes` mediumtext COLLATE utf8mb4_bin NOT NULL,
  PRIMARY KEY (`channel`,`source_database`,`source_name`)
) ENGINE=InnoDB DEFAULT CHARSET=utf8mb4 COLLATE=utf8mb4_bin;
/*!40101 SET character_set_client = @saved_cs_client */;
INSERT INTO `copy_table` VALUES ('ap','added','items','COPYING',''),('ap','added','waiting','COPYING',''),('us','initial','done','COPYING',''),('us','initial','items','COPYING',''),('us','initial','waiting','COPYING','');
/*!40101 SET @saved_cs_client     = @@character_set_client */;
/*!50503 SET character_set_client = utf8mb4 */;
CREATE TABLE `feed` (
  `target_database` varchar(64) COLLATE utf8mb4_bin NOT NULL,
  `target_table` varchar(64) COLLATE utf8mb4_bin NOT NULL,
  `channel` varchar(64) COLLATE utf8mb4_bin NOT NULL,
  `source_database` varchar(64) COLLATE utf8mb4_bin NOT NULL,
  `source_table` varchar(64) COLLATE utf8mb4_bin NOT NULL,
  `state` varchar(16) COLLATE utf8mb4_bin NOT NULL,
  `seen_columns` mediumtext COLLATE utf8mb4_bin NOT NULL,
  `own_columns` mediumtext COLLATE utf8mb4_bin NOT NULL,
  `passed` blob NOT NULL,
  `waived` blob NOT NULL,
  `waiting` tinyint(1) NOT NULL DEFAULT '0',
  `holding` tinyint(1) NOT NULL DEFAULT '0',
  PRIMARY KEY (`target_database`,`target_table`,`channel`,`source_database`,`source_table`),
  KEY `channel` (`channel`,`source_database`)
) ENGINE=InnoDB DEFAULT CHARSET=utf8mb4 COLLATE=utf8mb4_bin;
/*!40101 SET character_set_client = @saved_cs_client */;
INSERT INTO `feed` VALUES ('added','done','ap','added','done','ACTIVE','','','','',0,0),('added','items','ap','added','items','ACTIVE','','','','',0,0),('added','waiting','ap','added','waiting','ACTIVE','','','','',0,0),('bank','t','eu','bank','t','ACTIVE','','','','',0,0),('initial','done','us','initial','done','ACTIVE','','','','',0,0),('initial','items','us','initial','items','ACTIVE','','','','',0,0),('initial','waiting','us','initial','waiting','ACTIVE','','','','',0,0),('shop','t','eu','s1','t','ACTIVE','id\0v','id\0v',0x01,'',1,1),('shop','t','eu','s2','t','ACTIVE','id\0v','id\0v','','',0,0);
/*!40101 SET @saved_cs_client     = @@character_set_client */;
/*!50503 SET character_set_client = utf8mb4 */;
CREATE TABLE `held_rows` (
  `number` bigint NOT NULL AUTO_INCREMENT,
  `target_database` varchar(64) COLLATE utf8mb4_bin NOT NULL,
  `target_table` varchar(64) COLLATE utf8mb4_bin NOT NULL,
  `channel` varchar(64) COLLATE utf8mb4_bin NOT NULL,
  `source_database` varchar(64) COLLATE utf8mb4_bin NOT NULL,
  `source_table` varchar(64) COLLATE utf8mb4_bin NOT NULL,
  `own_columns` mediumtext COLLATE utf8mb4_bin NOT NULL,
  `passed` blob NOT NULL,
  `source_version` int NOT NULL,
  `has_checksums` tinyint(1) NOT NULL,
  `zone` varchar(255) COLLATE utf8mb4_bin NOT NULL,
  `is_last_part` tinyint(1) NOT NULL,
  `events` mediumblob NOT NULL,
  PRIMARY KEY (`number`)
) ENGINE=InnoDB AUTO_INCREMENT=3 DEFAULT CHARSET=utf8mb4 COLLATE=utf8mb4_bin;
/*!40101 SET character_set_client = @saved_cs_client */;
INSERT INTO `held_rows` VALUES (1,'shop','t','eu','s1','t','id\0v',0x01,90704,1,'@@global.time_zone',1,0x0C5B396B130100000035000000231C00000000F0000000000001000273310001740002030F025000020101000203FCFF000F5D649E0C5B396B1E010000002D000000501C00000000F000000000001100020002FF00020000000468656C645A3B9F38),(2,'shop','t','eu','s1','t','id\0v',0x01,90704,1,'@@global.time_zone',1,0x0C5B396B130100000035000000431D00000000F0000000000001000273310001740002030F025000020101000203FCFF00CC0DEE7B0C5B396B1F01000000390000007C1D00000000F000000000001100020002FFFF0001000000013100010000000868656C6420746F6F2C49185C);
/*!40101 SET @saved_cs_client     = @@character_set_client */;
/*!50503 SET character_set_client = utf8mb4 */;
CREATE TABLE `object_change` (
  `target_database` varchar(64) COLLATE utf8mb4_bin NOT NULL,
  `target_table` varchar(64) COLLATE utf8mb4_bin NOT NULL,
  `kind` varchar(16) COLLATE utf8mb4_bin NOT NULL,
  `number` int NOT NULL,
  `statement_key` varchar(36) COLLATE utf8mb4_bin NOT NULL,
  `statement_text` text COLLATE utf8mb4_bin NOT NULL,
  `shards` mediumtext COLLATE utf8mb4_bin NOT NULL,
  PRIMARY KEY (`target_database`,`target_table`,`kind`,`number`)
) ENGINE=InnoDB DEFAULT CHARSET=utf8mb4 COLLATE=utf8mb4_bin;
/*!40101 SET character_set_client = @saved_cs_client */;
/*!40101 SET @saved_cs_client     = @@character_set_client */;
/*!50503 SET character_set_client = utf8mb4 */;
CREATE TABLE `origin` (
  `channel` varchar(64) COLLATE utf8mb4_bin NOT NULL,
  `lane` tinyint NOT NULL,
  `origin` varchar(36) COLLATE utf8mb4_bin NOT NULL,
  `thread_id` bigint NOT NULL,
  `sequence_number` bigint NOT NULL,
  PRIMARY KEY (`channel`,`lane`)
) ENGINE=InnoDB DEFAULT CHARSET=utf8mb4 COLLATE=utf8mb4_bin;
/*!40101 SET character_set_client = @saved_cs_client */;
INSERT INTO `origin` VALUES ('0b3b97fa-6688-3c56-88ee-4ae80ec0c3c2/0',0,'09d59a7f-06e9-11f2-bc41-02fc00000001',0,1136357317740),('0b3b97fa-6688-3c56-88ee-4ae80ec0c3c2/1',0,'09d59a7f-06e9-11f2-bc41-02fc00000001',0,1136535005570),('4829322d-03d1-306f-b09a-e9af59a271d3/0',0,'09d59a7f-06e9-11f2-bc41-02fc00000001',0,1135260083700),('4829322d-03d1-306f-b09a-e9af59a271d3/1',0,'09d59a7f-06e9-11f2-bc41-02fc00000001',0,1135243783100),('62c42853-3830-384f-98bc-77bf402512fc/0',0,'09d59a7f-06e9-11f2-bc41-02fc00000001',0,1138626759200),('62c42853-3830-384f-98bc-77bf402512fc/1',0,'09d59a7f-06e9-11f2-bc41-02fc00000001',0,1138762700910),('eu',0,'09d59a7f-06e9-11f2-bc41-02fc00000001',0,2);
/*!40101 SET @saved_cs_client     = @@character_set_client */;
/*!50503 SET character_set_client = utf8mb4 */;
CREATE TABLE `prepared_xa` (
  `channel` varchar(64) COLLATE utf8mb4_bin NOT NULL,
  `xid` varchar(300) COLLATE utf8mb4_bin NOT NULL,
  `part` int NOT NULL,
  `events` mediumblob NOT NULL,
  PRIMARY KEY (`channel`,`xid`,`part`)
) ENGINE=InnoDB DEFAULT CHARSET=utf8mb4 COLLATE=utf8mb4_bin;
/*!40101 SET character_set_client = @saved_cs_client */;
INSERT INTO `prepared_xa` VALUES ('eu','X\'78\',X\'\',1',0,0x50620100010C5B396B130100000037000000861F00000000D3000000000001000462616E6B0001740002030F025000020101000203FCFF00AF00B2070C5B396B1E0100000031000000B71F00000000D300000000001100020002FF00020000000870726570617265642FF545760C5B396B0201000000540000000B20000008006A010000000000000000001D000000000000012000A04500000000060373746404FF00FF00FF0012FF0000584120454E442058273738272C5827272C310AB44538);
/*!40101 SET @saved_cs_client     = @@character_set_client */;
/*!50503 SET character_set_client = utf8mb4 */;
CREATE TABLE `table_change` (
  `target_database` varchar(64) COLLATE utf8mb4_bin NOT NULL,
  `target_table` varchar(64) COLLATE utf8mb4_bin NOT NULL,
  `number` int NOT NULL,
  `clause` mediumblob NOT NULL,
  `timing` varchar(16) COLLATE utf8mb4_bin NOT NULL,
  `state` varchar(16) COLLATE utf8mb4_bin NOT NULL,
  `digest` varchar(36) COLLATE utf8mb4_bin NOT NULL,
  `statement` int NOT NULL,
  `first_shard` varchar(200) COLLATE utf8mb4_bin NOT NULL,
  `statement_text` text COLLATE utf8mb4_bin NOT NULL,
  `columns_before` mediumtext COLLATE utf8mb4_bin NOT NULL,
  `collation_id` int NOT NULL,
  `charset` varchar(64) COLLATE utf8mb4_bin NOT NULL,
  `sql_mode` bigint NOT NULL,
  `settings` text COLLATE utf8mb4_bin NOT NULL,
  PRIMARY KEY (`target_database`,`target_table`,`number`)
) ENGINE=InnoDB DEFAULT CHARSET=utf8mb4 COLLATE=utf8mb4_bin;
/*!40101 SET character_set_client = @saved_cs_client */;
INSERT INTO `table_change` VALUES ('shop','t',0,0x4D4F4449465920434F4C554D4E2076205641524348415228323029,'LAST_OPAQUE','PENDING','',0,'eu:s1.t','ALTER TABLE s1.t MODIFY v VARCHAR(20)','id\0v',255,'utf8mb4',1168113696,'timestamp=1798920972.000000\0sql_auto_is_null=0\0foreign_key_checks=1\0unique_checks=1\0sql_mode=1168113696|IF(FIND_IN_SET(\'NO_DIR_IN_CREATE\',@@global.sql_mode),128,0)\0auto_increment_increment=1\0auto_increment_offset=1\0character_set_client=255\0collation_connection=255\0collation_server=255\0collation_database=DEFAULT\0default_collation_for_utf8mb4=255\0lc_time_names=0\0sql_generate_invisible_primary_key=0\0enable_cascade_triggers=0\0sql_require_primary_key=0');

CREATE DATABASE /*!32312 IF NOT EXISTS*/ `shop` /*!40100 DEFAULT CHARACTER SET utf8mb4 COLLATE utf8mb4_0900_ai_ci */ /*!80016 DEFAULT ENCRYPTION='N' */;

USE `shop`;
/*!40101 SET @saved_cs_client     = @@character_set_client */;
/*!50503 SET character_set_client = utf8mb4 */;
CREATE TABLE `t` (
  `id` int NOT NULL,
  `v` int DEFAULT NULL,
  `origin` varchar(194) CHARACTER SET utf8mb4 COLLATE utf8mb4_bin NOT NULL,
  PRIMARY KEY (`id`,`origin`)
) ENGINE=InnoDB DEFAULT CHARSET=utf8mb4 COLLATE=utf8mb4_0900_ai_ci;
/*!40101 SET character_set_client = @saved_cs_client */;
INSERT INTO `t` VALUES (1,1,'eu:s1'),(1,1,'eu:s2'),(2,2,'eu:s2');

CREATE DATABASE /*!32312 IF NOT EXISTS*/ `bank` /*!40100 DEFAULT CHARACTER SET utf8mb4 COLLATE utf8mb4_0900_ai_ci */ /*!80016 DEFAULT ENCRYPTION='N' */;

USE `bank`;
/*!40101 SET @saved_cs_client     = @@character_set_client */;
/*!50503 SET character_set_client = utf8mb4 */;
CREATE TABLE `t` (
  `id` int NOT NULL,
  `v` varchar(20) DEFAULT NULL,
  PRIMARY KEY (`id`)
) ENGINE=InnoDB DEFAULT CHARSET=utf8mb4 COLLATE=utf8mb4_0900_ai_ci;
/*!40101 SET character_set_client = @saved_cs_client */;
INSERT INTO `t` VALUES (1,'copied');

CREATE DATABASE /*!32312 IF NOT EXISTS*/ `added` /*!40100 DEFAULT CHARACTER SET utf8mb4 COLLATE utf8mb4_0900_ai_ci */ /*!80016 DEFAULT ENCRYPTION='N' */;

USE `added`;
/*!40101 SET @saved_cs_client     = @@character_set_client */;
/*!50503 SET character_set_client = utf8mb4 */;
CREATE TABLE `done` (
  `id` int NOT NULL,
  `v` varchar(20) DEFAULT NULL,
  PRIMARY KEY (`id`)
) ENGINE=InnoDB DEFAULT CHARSET=utf8mb4 COLLATE=utf8mb4_0900_ai_ci;
/*!40101 SET character_set_client = @saved_cs_client */;
INSERT INTO `done` VALUES (1,'old');
/*!40101 SET @saved_cs_client     = @@character_set_client */;
/*!50503 SET character_set_client = utf8mb4 */;
CREATE TABLE `items` (
  `id` int NOT NULL,
  `v` varchar(20) DEFAULT NULL,
  PRIMARY KEY (`id`)
) ENGINE=InnoDB DEFAULT CHARSET=utf8mb4 COLLATE=utf8mb4_0900_ai_ci;
/*!40101 SET character_set_client = @saved_cs_client */;
INSERT INTO `items` VALUES (1,'old'),(2,'old'),(3,'old'),(4,'old'),(5,'old'),(6,'old'),(7,'old'),(8,'old'),(9,'old'),(10,'old'),(11,'old'),(12,'old'),(13,'old'),(14,'old'),(15,'old'),(16,'old'),(17,'old'),(18,'old'),(19,'old'),(20,'old');
SET @saved_cs_client     = @@character_set_client;
/*!50503 SET character_set_client = utf8mb4 */;
/*!50001 CREATE VIEW `total` AS SELECT 
 1 AS `n`*/;
SET character_set_client = @saved_cs_client;
/*!40101 SET @saved_cs_client     = @@character_set_client */;
/*!50503 SET character_set_client = utf8mb4 */;
CREATE TABLE `waiting` (
  `id` int NOT NULL,
  `v` varchar(20) DEFAULT NULL,
  PRIMARY KEY (`id`)
) ENGINE=InnoDB DEFAULT CHARSET=utf8mb4 COLLATE=utf8mb4_0900_ai_ci;
/*!40101 SET character_set_client = @saved_cs_client */;

CREATE DATABASE /*!32312 IF NOT EXISTS*/ `initial` /*!40100 DEFAULT CHARACTER SET utf8mb4 COLLATE utf8mb4_0900_ai_ci */ /*!80016 DEFAULT ENCRYPTION='N' */;

USE `initial`;
/*!40101 SET @saved_cs_client     = @@character_set_client */;
/*!50503 SET character_set_client = utf8mb4 */;
CREATE TABLE `done` (
  `id` int NOT NULL,
  `v` varchar(20) DEFAULT NULL,
  PRIMARY KEY (`id`)
) ENGINE=InnoDB DEFAULT CHARSET=utf8mb4 COLLATE=utf8mb4_0900_ai_ci;
/*!40101 SET character_set_client = @saved_cs_client */;
INSERT INTO `done` VALUES (1,'old');
/*!40101 SET @saved_cs_client     = @@character_set_client */;
/*!50503 SET character_set_client = utf8mb4 */;
CREATE TABLE `items` (
  `id` int NOT NULL,
  `v` varchar(20) DEFAULT NULL,
  PRIMARY KEY (`id`)
) ENGINE=InnoDB DEFAULT CHARSET=utf8mb4 COLLATE=utf8mb4_0900_ai_ci;
/*!40101 SET character_set_client = @saved_cs_client */;
INSERT INTO `items` VALUES (1,'old'),(2,'old'),(3,'old'),(4,'old'),(5,'old'),(6,'old'),(7,'old'),(8,'old'),(9,'old'),(10,'old'),(11,'old'),(12,'old'),(13,'old'),(14,'old'),(15,'old'),(16,'old'),(17,'old'),(18,'old'),(19,'old'),(20,'old');
SET @saved_cs_client     = @@character_set_client;
/*!50503 SET character_set_client = utf8mb4 */;
/*!50001 CREATE VIEW `total` AS SELECT 
 1 AS `n`*/;
SET character_set_client = @saved_cs_client;
/*!40101 SET @saved_cs_client     = @@character_set_client */;
/*!50503 SET character_set_client = utf8mb4 */;
CREATE TABLE `waiting` (
  `id` int NOT NULL,
  `v` varchar(20) DEFAULT NULL,
  PRIMARY KEY (`id`)
) ENGINE=InnoDB DEFAULT CHARSET=utf8mb4 COLLATE=utf8mb4_0900_ai_ci;
/*!40101 SET character_set_client = @saved_cs_client */;

USE `baton`;

USE `shop`;

USE `bank`;

USE `added`;
/*!50001 DROP VIEW IF EXISTS `total`*/;
/*!50001 SET @saved_cs_client          = @@character_set_client */;
/*!50001 SET @saved_cs_results         = @@character_set_results */;
/*!50001 SET @saved_col_connection     = @@collation_connection */;
/*!50001 SET character_set_client      = utf8mb4 */;
/*!50001 SET character_set_results     = utf8mb4 */;
/*!50001 SET collation_connection      = utf8mb4_0900_ai_ci */;
/*!50001 CREATE ALGORITHM=UNDEFINED */
/*!50013 DEFINER=`root`@`localhost` SQL SECURITY DEFINER */
/*!50001 VIEW `total` AS select count(0) AS `n` from `items` */;
/*!50001 SET character_set_client      = @saved_cs_client */;
/*!50001 SET character_set_results     = @saved_cs_results */;
/*!50001 SET collation_connection      = @saved_col_connection */;

USE `initial`;
/*!50001 DROP VIEW IF EXISTS `total`*/;
/*!50001 SET @saved_cs_client          = @@character_set_client */;
/*!50001 SET @saved_cs_results         = @@character_set_results */;
/*!50001 SET @saved_col_connection     = @@collation_connection */;
/*!50001 SET character_set_client      = utf8mb4 */;
/*!50001 SET character_set_results     = utf8mb4 */;
/*!50001 SET collation_connection      = utf8mb4_0900_ai_ci */;
/*!50001 CREATE ALGORITHM=UNDEFINED */
/*!50013 DEFINER=`root`@`localhost` SQL SECURITY DEFINER */
/*!50001 VIEW `total` AS select count(0) AS `n` from `items` */;
/*!50001 SET character_set_client      = @saved_cs_client */;
/*!50001 SET character_set_results     = @saved_cs_results */;
/*!50001 SET collation_connection      = @saved_col_connection */;
