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
INSERT INTO `checkpoint` VALUES ('default',1,'b3565b8d-06b9-11f2-b772-02fc00000001',21701,1,5,'b3565b8d-06b9-11f2-b772-02fc00000001:1-4','binlog.000001',1229,1798900505,'',NULL);
CREATE TABLE `origin` (
  `channel` varchar(64) COLLATE utf8mb4_bin NOT NULL,
  `lane` tinyint NOT NULL,
  `origin` varchar(36) COLLATE utf8mb4_bin NOT NULL,
  `thread_id` bigint NOT NULL,
  `sequence_number` bigint NOT NULL,
  PRIMARY KEY (`channel`,`lane`)
) ENGINE=InnoDB DEFAULT CHARSET=utf8mb4 COLLATE=utf8mb4_bin;
INSERT INTO `origin` VALUES ('default',0,'b3565b8d-06b9-11f2-b772-02fc00000001',0,5),('default',1,'b3565b8d-06b9-11f2-b772-02fc00000001',11,3);
CREATE TABLE `prepared_xa` (
  `channel` varchar(64) COLLATE utf8mb4_bin NOT NULL,
  `xid` varchar(300) COLLATE utf8mb4_bin NOT NULL,
  `part` int NOT NULL,
  `events` mediumblob NOT NULL,
  PRIMARY KEY (`channel`,`xid`,`part`)
) ENGINE=InnoDB DEFAULT CHARSET=utf8mb4 COLLATE=utf8mb4_bin;
INSERT INTO `prepared_xa` VALUES ('default','X\'78\',X\'\',1',0,0x50620100013D0B396B13C5540000360000002304000000006A00000000000100036170700001740002030F025000020101000203FCFF00A7C5023D3D0B396B1EC5540000310000005404000000006A00000000001100020002FF000200000008707265706172656429B5109A3D0B396B02C554000054000000A8040000080009000000000000000000001D000000000000012000A04500000000060373746404FF00FF00FF0012FF0000584120454E442058273738272C5827272C313359CD0A);
CREATE DATABASE /*!32312 IF NOT EXISTS*/ `app` /*!40100 DEFAULT CHARACTER SET utf8mb4 COLLATE utf8mb4_0900_ai_ci */ /*!80016 DEFAULT ENCRYPTION='N' */;
USE `app`;
CREATE TABLE `t` (
  `id` int NOT NULL,
  `note` varchar(20) DEFAULT NULL,
  PRIMARY KEY (`id`)
) ENGINE=InnoDB DEFAULT CHARSET=utf8mb4 COLLATE=utf8mb4_0900_ai_ci;
INSERT INTO `t` VALUES (1,'applied');
