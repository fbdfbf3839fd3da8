package dev.baton.it.random;

import dev.baton.it.harness.Session;
import java.util.ArrayList;
import java.util.List;

/**
 * Makes up what {@link dev.baton.it.history.RandomDdl} leaves out: engines, partitions, rare types and keys, and odd
 * names. That one varies the grammar, and this one what is stored. The server refuses much of it, which does no harm.
 */
record OddDdl(Dice dice, List<String> collations) {
    private static final String NAMES = """
            1e5|1a|0x1F|select|a.b|a`b|a'b|a"b|a\\b|a/b|a%b|a?b|{d x}| lead|a,b|(a)|a;b|-- a|/* a */|#a|@a|$a|NULL
            表|Ünï|İ|ß|my_row_id|rank|_rowid|PRIMARY_|a\tb|""" + "long".repeat(15);
    private static final String TYPES = """
            CHAR(0)|BINARY(0)|VARCHAR(0)|CHAR(255)|BINARY(255)|VARCHAR(256)|VARCHAR(9000)|VARBINARY(30000)|BIT(64)
            DECIMAL(65,0)|DECIMAL(30,30)|DECIMAL(1,0) ZEROFILL|FLOAT(255,30)|DOUBLE(5,5) UNSIGNED|INT(10) ZEROFILL
            BIGINT UNSIGNED DEFAULT 18446744073709551615|FLOAT DEFAULT 16777217|DOUBLE DEFAULT 0.1|TINYINT(1) DEFAULT TRUE
            YEAR DEFAULT 0|DATE DEFAULT '0000-00-00'|DATE DEFAULT '2023-02-31'|DATETIME(2) DEFAULT '2024-00-00 01:02:03.45'
            TIME(5) DEFAULT '-838:59:59'|TIMESTAMP(3) NULL ON UPDATE NOW(3)|TIMESTAMP DEFAULT '2024-10-27 01:30:00'
            BINARY(3) DEFAULT 0xFF00|VARBINARY(9) DEFAULT 0x5C27E9|VARCHAR(9) CHARSET utf8mb4 DEFAULT '😀\\\\'''
            CHAR(3) CHARSET latin1 DEFAULT 'é'|VARCHAR(4) CHARSET utf32 DEFAULT 'é'|VARCHAR(4) CHARSET sjis DEFAULT '表'
            BLOB DEFAULT (0xFF)|TEXT DEFAULT ('it''s')|TEXT CHARSET utf8mb4 DEFAULT ('é😀')|JSON DEFAULT (JSON_OBJECT('a', 1))
            POINT DEFAULT (POINT(1, 2))|DATE DEFAULT (CURRENT_DATE + INTERVAL 1 DAY)|MEDIUMBLOB|LONGBLOB|JSON|VECTOR
            POINT SRID 0 NOT NULL DEFAULT (POINT(0, 0))|GEOMETRY SRID 4326|LINESTRING|POLYGON|MULTIPOINT|GEOMETRY
            ENUM('', ' a', '1', '0', 'NULL')|ENUM('😀', 'b') CHARSET utf8mb4|ENUM(0xFF, 0x00, 'a') CHARSET binary
            ENUM('a', 'é') CHARSET utf16|ENUM('表', 'ソ') CHARSET sjis|ENUM('a', 'A') COLLATE utf8mb4_bin|ENUM('a\\nb', 'c\\0')
            SET('', 'a')|SET('é', 'b') CHARSET ucs2 DEFAULT 'é,b'|SET('''', '\\\\') DEFAULT ''''""";
    private static final String ATTRIBUTES = """
            INVISIBLE|NOT NULL|UNIQUE|NOT SECONDARY|STORAGE DISK|COLUMN_FORMAT DYNAMIC|COMMENT 'é 表 '' \\\\ \\n */ d1.t1'
            SECONDARY_ENGINE_ATTRIBUTE '{"a": 1}'""";
    private static final String GENERATED = """
            BIGINT AS (CRC32(%s))|VARCHAR(20) AS (LEFT(HEX(%s), 20))|TINYINT AS (%s IS NULL)|TEXT AS (CONCAT(%s, 'é''\\\\'))
            JSON AS (JSON_ARRAY(LENGTH(%s)))|VARCHAR(40) AS (IF(JSON_VALID(%1$s), %1$s ->> '$.a', NULL))|DATE AS (DATE(%s))|DECIMAL(6,2) AS (%s / 3)
            DOUBLE AS (%s * 0.1e0)|POINT AS (POINT(LENGTH(%s), 1))|BLOB AS (%s)|BINARY(8) AS (UNHEX(LEFT(SHA2(%s, 256), 16)))
            ENUM('a', 'b') AS (IF(%s IS NULL, 'a', 'b'))|CHAR(3) AS (%s)|BIT(9) AS (LENGTH(%s) & 255)|TIME(2) AS (%s)""";
    private static final String KEYS = """
            PRIMARY KEY (%1$s DESC, %2$s)|PRIMARY KEY (%1$s(2))|PRIMARY KEY (%1$s)|PRIMARY KEY (%1$s, %2$s(1) DESC)
            UNIQUE %3$s (%1$s) INVISIBLE|UNIQUE %3$s (%1$s(1), %2$s)|KEY %3$s (%1$s) USING HASH|KEY (%1$s) KEY_BLOCK_SIZE 4
            UNIQUE ((CRC32(%1$s)) DESC)|KEY %3$s ((LEFT(HEX(%1$s), 9)), %2$s)|KEY ((CAST(%1$s -> '$.b' AS CHAR(30) ARRAY)))
            FULLTEXT %3$s (%1$s) WITH PARSER ngram|FULLTEXT (%1$s, %2$s)|SPATIAL KEY %3$s (%1$s)
            CONSTRAINT %3$s CHECK (HEX(%1$s) <> 'é''')|CHECK (%1$s IS NULL) NOT ENFORCED|CHECK (LENGTH(%1$s) <> 3)""";
    private static final String OPTIONS = """
            ENGINE MyISAM|ENGINE MyISAM ROW_FORMAT FIXED CHECKSUM 1 DELAY_KEY_WRITE 1 PACK_KEYS 1|ENGINE MEMORY
            ENGINE ARCHIVE|ENGINE BLACKHOLE|ENGINE InnoDB|ROW_FORMAT REDUNDANT|ROW_FORMAT COMPACT|ROW_FORMAT COMPRESSED
            KEY_BLOCK_SIZE 4|COMPRESSION 'none'|ENCRYPTION 'N'|TABLESPACE innodb_system|TABLESPACE innodb_file_per_table
            STATS_PERSISTENT 0 STATS_AUTO_RECALC 1 STATS_SAMPLE_PAGES 3|AVG_ROW_LENGTH 9 MIN_ROWS 1|CONNECTION 'a''b'
            COMMENT 'é ''d1''.t1 ENGINE=CSV \\n) \\\\'|AUTO_INCREMENT 120|SECONDARY_ENGINE_ATTRIBUTE '{}'|INSERT_METHOD LAST""";
    private static final String PARTITIONS = """
            KEY () PARTITIONS 2|LINEAR KEY ALGORITHM = 1 (%1$s) PARTITIONS 3|HASH (%1$s) PARTITIONS 2
            LINEAR HASH (YEAR(%1$s)) (PARTITION p0 COMMENT 'a''b', PARTITION %2$s)
            RANGE (%1$s) (PARTITION p0 VALUES LESS THAN (2), PARTITION %2$s VALUES LESS THAN (99))
            RANGE (%1$s) SUBPARTITION BY KEY (%1$s) SUBPARTITIONS 2 (PARTITION p0 VALUES LESS THAN MAXVALUE)
            RANGE COLUMNS (%1$s) (PARTITION p0 VALUES LESS THAN ('b'), PARTITION p1 VALUES LESS THAN (MAXVALUE))
            LIST (%1$s MOD 3) (PARTITION p0 VALUES IN (0, NULL), PARTITION %2$s VALUES IN (1, 2, -1))
            LIST COLUMNS (%1$s) (PARTITION p0 VALUES IN ('a', 'é', ''), PARTITION p1 VALUES IN ('b', 'x''\\\\'))""";
    private static final String MAINTENANCE = """
            ALTER TABLE %1$s TRUNCATE PARTITION p0|ALTER TABLE %1$s DROP PARTITION p0|ALTER TABLE %1$s REBUILD PARTITION ALL
            ALTER TABLE %1$s ADD PARTITION (PARTITION p9 VALUES LESS THAN MAXVALUE)|ALTER TABLE %1$s ANALYZE PARTITION p0
            ALTER TABLE %1$s REORGANIZE PARTITION p0 INTO (PARTITION p7 VALUES LESS THAN (1), PARTITION p0 VALUES LESS THAN (2))
            OPTIMIZE TABLE %1$s|REPAIR TABLE %1$s|ANALYZE TABLE %1$s UPDATE HISTOGRAM ON %2$s|FLUSH TABLES %1$s
            ALTER TABLE %1$s ORDER BY %2$s DESC|ALTER TABLE %1$s DROP %2$s, ALGORITHM = INSTANT
            ALTER TABLE %1$s ALTER %2$s SET DEFAULT (NULL)|ALTER TABLE %1$s ADD FTS_DOC_ID BIGINT UNSIGNED NOT NULL AUTO_INCREMENT UNIQUE""";

    /** Statements on one new table. The first is likely to pass, and each of the others may be refused alone. */
    List<String> create(String table) {
        List<String> columns = new ArrayList<>(List.of("id"));
        dice.some(dice.between(1, 4), Type.words(NAMES)).forEach(name -> columns.add(Session.quoteName(name)));
        List<String> parts = new ArrayList<>();
        String key = dice.percent(85) ? " NOT NULL PRIMARY KEY" : "";
        parts.add("id " + (dice.percent(50) ? "INT" : Type.forKey(dice).sql()) + key);
        columns.stream().skip(1).forEach(column -> parts.add(column + " " + definition()));
        String create = "CREATE TABLE " + table + " (" + String.join(", ", parts);
        // ARCHIVE and CSV take no keys. CSV takes no NULL either, and damages its file with many types.
        String keyless = dice.percent(25)
                ? "CREATE TABLE %s (%s VARCHAR(9) NOT NULL, b INT NOT NULL) ENGINE CSV".formatted(table, name())
                : "CREATE TABLE %s (%s %s, b %s) ENGINE %s"
                        .formatted(table, name(), type(), type(), pick("ARCHIVE|MEMORY|MyISAM"));
        return List.of(
                dice.percent(8)
                        ? keyless
                        : create + ", " + key(columns) + ") " + option() + dice.maybe(30, partitions(columns)),
                create + ") " + dice.maybe(50, option()) + dice.maybe(25, partitions(List.of("id"))));
    }

    /** Statements of which each needs the one before it. */
    List<String> involveAnother(String table, List<String> columns, String other) {
        String like = "CREATE TABLE " + other + " LIKE " + table;
        return switch (dice.between(0, 2)) {
            case 0 ->
                List.of(
                        "ALTER TABLE " + table + " PARTITION BY KEY () PARTITIONS 2",
                        like,
                        "ALTER TABLE " + other + " REMOVE PARTITIONING",
                        "ALTER TABLE " + table + " EXCHANGE PARTITION p0 WITH TABLE " + other);
            case 1 ->
                List.of(
                        like,
                        "ALTER TABLE %s ADD CONSTRAINT %s FOREIGN KEY (id) REFERENCES %s (id) %s"
                                .formatted(
                                        other, name(), table, pick("ON DELETE CASCADE ON UPDATE CASCADE|MATCH FULL")),
                        "INSERT IGNORE INTO " + other + " (id) SELECT id FROM " + table);
            default ->
                List.of("CREATE TABLE %s (%s %s) %s IGNORE SELECT *, %s AS again FROM %s"
                        .formatted(other, name(), definition(), option(), dice.pick(columns), table));
        };
    }

    String alter(String table, List<String> columns) {
        String alter = "ALTER TABLE " + table + " ";
        String column = dice.pick(columns);
        return switch (dice.between(0, 11)) {
            case 0 -> alter + "ADD " + name() + " " + definition() + dice.pick("", " FIRST", " AFTER " + column);
            case 1 -> alter + "CHANGE " + column + " " + name() + " " + definition();
            case 2, 3, 4 ->
                alter + "ADD " + name() + " " + pick(GENERATED).formatted(column) + dice.pick(" VIRTUAL", " STORED")
                        + dice.maybe(30, " " + pick(ATTRIBUTES));
            case 5, 6 -> alter + "ADD " + key(columns);
            case 7 -> alter + "DROP PRIMARY KEY, ADD " + key(columns);
            case 8 -> alter + option();
            case 9 -> alter + partitions(columns);
            default -> pick(MAINTENANCE).formatted(table, column);
        };
    }

    String name() {
        return Session.quoteName(pick(NAMES));
    }

    private String definition() {
        return type() + dice.maybe(25, " " + pick(ATTRIBUTES));
    }

    private String type() {
        return switch (dice.between(0, 19)) {
            case 0, 1, 2, 3 -> pick("CHAR(5)|VARCHAR(70)|TEXT|ENUM('a', 'b ')") + " COLLATE " + dice.pick(collations);
            case 4, 5, 6, 7 -> Type.any(dice, true).sql();
            case 8 -> dice.percent(50) ? "ENUM" + members(300) : "SET" + members(64);
            default -> pick(TYPES);
        };
    }

    private static String members(int count) {
        List<String> members = new ArrayList<>();
        for (int i = count; i > 0; i--) {
            members.add("'" + i + "'");
        }
        return "(" + String.join(",", members) + ")";
    }

    private String key(List<String> columns) {
        return pick(KEYS).formatted(dice.pick(columns), dice.pick(columns), name());
    }

    private String option() {
        return dice.percent(15) ? "COLLATE " + dice.pick(collations) : pick(OPTIONS);
    }

    private String partitions(List<String> columns) {
        return " PARTITION BY " + pick(PARTITIONS).formatted(dice.pick(columns), name());
    }

    private String pick(String choices) {
        return dice.pick(Type.words(choices));
    }
}
