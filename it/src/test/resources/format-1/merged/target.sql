CREATE DATABASE /*!32312 IF NOT EXISTS*/ `baton` /*!40100 DEFAULT CHARACTER SET utf8mb4 COLLATE utf8mb4_bin */ /*!80016 DEFAULT ENCRYPTION='N' */;
USE `baton`;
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
INSERT INTO `checkpoint` VALUES ('eu',1,'e769b982-06bf-11f2-aa5d-02fc00000001',21701,1798904506691,3,'e769b982-06bf-11f2-aa5d-02fc00000001:1-8','binlog.000001',1877,1798904497,'',NULL);
CREATE TABLE `copy` (
  `channel` varchar(64) COLLATE utf8mb4_bin NOT NULL,
  `filters` mediumtext COLLATE utf8mb4_bin NOT NULL,
  `first_done` tinyint(1) NOT NULL,
  PRIMARY KEY (`channel`)
) ENGINE=InnoDB DEFAULT CHARSET=utf8mb4 COLLATE=utf8mb4_bin;
INSERT INTO `copy` VALUES ('eu','- ROUTE=s%25.t-%3Eshop.t SOURCE_COLUMN=origin\n',1);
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
CREATE TABLE `copy_table` (
  `channel` varchar(64) COLLATE utf8mb4_bin NOT NULL,
  `source_database` varchar(64) COLLATE utf8mb4_bin NOT NULL,
  `source_name` varchar(64) COLLATE utf8mb4_bin NOT NULL,
  `state` varchar(16) COLLATE utf8mb4_bin NOT NULL,
  `later_indexes` mediumtext COLLATE utf8mb4_bin NOT NULL,
  PRIMARY KEY (`channel`,`source_database`,`source_name`)
) ENGINE=InnoDB DEFAULT CHARSET=utf8mb4 COLLATE=utf8mb4_bin;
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
INSERT INTO `feed` VALUES ('shop','t','eu','s1','t','ACTIVE','id\0n','id\0n',0x01,'',0,0),('shop','t','eu','s2','t','ACTIVE','id','id','','',0,0);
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
) ENGINE=InnoDB DEFAULT CHARSET=utf8mb4 COLLATE=utf8mb4_bin;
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
CREATE TABLE `origin` (
  `channel` varchar(64) COLLATE utf8mb4_bin NOT NULL,
  `lane` tinyint NOT NULL,
  `origin` varchar(36) COLLATE utf8mb4_bin NOT NULL,
  `thread_id` bigint NOT NULL,
  `sequence_number` bigint NOT NULL,
  PRIMARY KEY (`channel`,`lane`)
) ENGINE=InnoDB DEFAULT CHARSET=utf8mb4 COLLATE=utf8mb4_bin;
INSERT INTO `origin` VALUES ('4829322d-03d1-306f-b09a-e9af59a271d3/0',0,'e769b982-06bf-11f2-aa5d-02fc00000001',0,15504933647190),('4829322d-03d1-306f-b09a-e9af59a271d3/1',0,'e769b982-06bf-11f2-aa5d-02fc00000001',0,15504795423560),('4829322d-03d1-306f-b09a-e9af59a271d3/3',0,'e769b982-06bf-11f2-aa5d-02fc00000001',0,15504849610940),('eu',0,'e769b982-06bf-11f2-aa5d-02fc00000001',0,3),('eu',1,'e769b982-06bf-11f2-aa5d-02fc00000001',42,2);
CREATE TABLE `prepared_xa` (
  `channel` varchar(64) COLLATE utf8mb4_bin NOT NULL,
  `xid` varchar(300) COLLATE utf8mb4_bin NOT NULL,
  `part` int NOT NULL,
  `events` mediumblob NOT NULL,
  PRIMARY KEY (`channel`,`xid`,`part`)
) ENGINE=InnoDB DEFAULT CHARSET=utf8mb4 COLLATE=utf8mb4_bin;
CREATE TABLE `skipped` (
  `channel` varchar(64) COLLATE utf8mb4_bin NOT NULL,
  `transaction_name` varchar(600) COLLATE utf8mb4_bin NOT NULL,
  `source_position` varchar(600) COLLATE utf8mb4_bin NOT NULL,
  `committed_at_utc` datetime(6) NOT NULL,
  `skipped_at_utc` datetime(6) NOT NULL,
  PRIMARY KEY (`channel`,`transaction_name`)
) ENGINE=InnoDB DEFAULT CHARSET=utf8mb4 COLLATE=utf8mb4_bin;
INSERT INTO `skipped` VALUES ('eu','e769b982-06bf-11f2-aa5d-02fc00000001:7','binlog.000001:1426','2027-01-02 15:41:41.953216','2027-01-02 15:41:46.808180');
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
INSERT INTO `table_change` VALUES ('shop','t',0,0x41444420434F4C554D4E206E20494E54,'FIRST','DONE','',0,'eu:s1.t','ALTER TABLE s1.t ADD n INT','id',255,'utf8mb4',1168113696,'timestamp=1798904501.000000\0sql_auto_is_null=0\0foreign_key_checks=1\0unique_checks=1\0sql_mode=1168113696|IF(FIND_IN_SET(\'NO_DIR_IN_CREATE\',@@global.sql_mode),128,0)\0auto_increment_increment=1\0auto_increment_offset=1\0character_set_client=255\0collation_connection=255\0collation_server=255\0collation_database=DEFAULT\0default_collation_for_utf8mb4=255\0lc_time_names=0\0sql_generate_invisible_primary_key=0\0enable_cascade_triggers=0\0sql_require_primary_key=0');
CREATE DATABASE /*!32312 IF NOT EXISTS*/ `shop` /*!40100 DEFAULT CHARACTER SET utf8mb4 COLLATE utf8mb4_0900_ai_ci */ /*!80016 DEFAULT ENCRYPTION='N' */;
USE `shop`;
CREATE TABLE `t` (
  `id` int NOT NULL,
  `origin` varchar(194) CHARACTER SET utf8mb4 COLLATE utf8mb4_bin NOT NULL,
  `n` int DEFAULT NULL,
  PRIMARY KEY (`id`,`origin`)
) ENGINE=InnoDB DEFAULT CHARSET=utf8mb4 COLLATE=utf8mb4_0900_ai_ci;
INSERT INTO `t` VALUES (1,'eu:s1',NULL),(1,'eu:s2',NULL);
