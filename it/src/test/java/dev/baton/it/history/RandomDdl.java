package dev.baton.it.history;

import java.util.ArrayList;
import java.util.Collection;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.function.Supplier;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** Makes up DDL over a few tables and few names, so that clauses meet. The server refuses some, which does no harm. */
public final class RandomDdl {
    private static final List<String> NAMES =
            List.of("a", "b", "c", "d", "e", "f", "G", "`h h`", "é", "comment", "`a_2`");
    private static final String TYPES = """
            INT|INT|INT|INT|INT|INT|INTEGER(5)|INT4|BOOL|INT1 UNSIGNED|INT2 ZEROFILL|MIDDLEINT SIGNED|INT8|SERIAL|DEC|FIXED(7,2)\
            |NUMERIC(30) UNSIGNED|REAL|FLOAT(25)|FLOAT4|FLOAT(7,2)|DOUBLE PRECISION|BIT|BIT(9)|DATE|YEAR|YEAR(4)|TIME(0)|TIME(3)\
            |DATETIME(6) DEFAULT NOW(6) ON UPDATE CURRENT_TIMESTAMP(6)|TIMESTAMP|TIMESTAMP(2)|JSON|POINT|GEOMETRYCOLLECTION\
            |BINARY|VARBINARY(9)|BLOB|BLOB(300)|TINYBLOB|LONG VARBINARY|NCHAR(3)|NATIONAL CHAR VARYING(7)|NVARCHAR(5)\
            |NCHAR VARCHAR(4) BINARY|VECTOR(3)|INT DEFAULT -1|DOUBLE DEFAULT 1.5e-3|INT DEFAULT (1 + 2)|BIT(3) DEFAULT b'101'\
            |CHAR(4) DEFAULT _latin1'a' 'b'|DATE DEFAULT DATE '2020-01-01'|INT SERIAL DEFAULT VALUE""";
    private static final String TEXTS = """
            CHAR|CHARACTER(9)|CHAR(100)|VARCHAR(3)|VARCHAR(20)|CHAR VARYING(70)|TINYTEXT|TEXT|TEXT(70)|MEDIUMTEXT|LONGTEXT|LONG\
            |LONG VARCHAR|ENUM('x','y ')|ENUM('it''s','a,b','b\\\\c','NOT NULL')|ENUM('é',"q")|SET('1','2','3','4','5','6','7','8','9')""";
    private static final String CHARSETS = """
            CHARACTER SET latin1|CHARSET utf8mb4|CHAR SET utf8|CHARSET 'ascii'|CHARSET utf8mb4 COLLATE utf8mb4_bin\
            |CHARSET gbk|CHARSET binary|CHARSET latin1 COLLATE latin1_german1_ci""";
    private static final String OPTIONS = """
            COMMENT = 'a, (b'|ENGINE=InnoDB|ENGINE InnoDB ROW_FORMAT=DYNAMIC|AUTO_INCREMENT 7|COLLATE utf8mb4_unicode_ci\
            |STATS_PERSISTENT=DEFAULT|/*!50100 MAX_ROWS=9 */|/*!99999 CHARSET=koi8r */ COMMENT ''""";

    private final Random random;
    private Map<String, List<String>> tables = Map.of();
    private List<String> columns = List.of();
    private List<String> keys = List.of();
    private List<String> foreignKeys = List.of();

    public RandomDdl(long seed) {
        random = new Random(seed);
    }

    /** A SET for the session that runs the next statement. */
    public String settings(boolean from80, boolean generatesKeys) {
        return "SET sql_mode = 'STRICT_ALL_TABLES" + pick("|||,REAL_AS_FLOAT|,ANSI_QUOTES|,NO_BACKSLASH_ESCAPES") + "'"
                + ", character_set_client = " + pick("utf8mb4|utf8mb4|utf8mb4|latin1")
                + ", explicit_defaults_for_timestamp = " + pick("0|1")
                + ", foreign_key_checks = " + pick("0|1")
                + ", collation_server = " + pick("latin1_swedish_ci|utf8mb4_general_ci")
                + (from80 ? ", default_collation_for_utf8mb4 = " + pick("utf8mb4_general_ci|utf8mb4_0900_ai_ci") : "")
                + (generatesKeys ? ", sql_generate_invisible_primary_key = " + pick("0|0|0|1") : "");
    }

    public String next(CatalogFacts now) {
        tables = now.columnNames;
        if (tables.size() < 3 || random.nextInt(12) == 0) {
            return create();
        }
        String table = pick(tables.keySet());
        columns = tables.get(table);
        keys = now.keyNames.getOrDefault(table, List.of("k"));
        foreignKeys = now.foreignKeyNames.getOrDefault(table, List.of("k"));
        String other = pick(tables.keySet());
        return switch (random.nextInt(50)) {
            case 0, 1 -> "DROP TABLE IF EXISTS " + table + ", " + anyTable();
            case 2 -> "RENAME TABLE " + table + " TO " + anyTable();
            case 3 -> "RENAME TABLE " + table + " TO tmp, " + other + " TO " + table + ", tmp TO " + other;
            case 4 ->
                "CREATE TABLE " + anyTable()
                        + pick(" LIKE %s| (LIKE %s)| AS SELECT * FROM %s").formatted(table);
            case 5 ->
                "CREATE " + pick("|UNIQUE|FULLTEXT") + " INDEX " + name() + " ON " + table + parts()
                        + pick("| LOCK = DEFAULT");
            case 6 -> "DROP INDEX " + pick(keys) + " ON " + table;
            case 7 -> "ALTER " + pick("DATABASE|SCHEMA d2|DATABASE d1 DEFAULT") + " " + pick(CHARSETS);
            case 8 ->
                pick("DROP DATABASE d2|TRUNCATE %1$s|ALTER TABLE %1$s REMOVE PARTITIONING|ALTER TABLE %1$s COALESCE PARTITION 1"
                                + "|ALTER TABLE %1$s ADD PARTITION PARTITIONS 1|ALTER TABLE %1$s ENGINE = MyISAM")
                        .formatted(table);
            // 8.4 and 9.7 can drop the connection at a change that also moves the table to another database.
            case 11, 12 ->
                "ALTER TABLE " + table + " RENAME " + pick("|TO |AS ")
                        + (random.nextBoolean()
                                ? anyTable()
                                : table.substring(0, 3) + pick("t1|t2|t3") + ", CHANGE " + pick(columns) + " " + name()
                                        + " INT");
            case 9, 10 -> "CREATE DATABASE IF NOT EXISTS d2 " + maybe(2, pick(CHARSETS));
            default ->
                "ALTER TABLE " + table + " " + some(3, this::clause) + maybe(60, " PARTITION BY KEY () PARTITIONS 2");
        };
    }

    private String create() {
        List<String> names = new ArrayList<>(NAMES);
        Collections.shuffle(names, random);
        columns = names.subList(0, 2 + random.nextInt(4));
        return "CREATE TABLE " + maybe(3, "IF NOT EXISTS ") + anyTable() + " (" + maybe(2, "id INT PRIMARY KEY, ")
                + columns.stream().map(name -> name + " " + definition()).collect(Collectors.joining(", "))
                + maybe(2, ", " + some(2, this::key)) + ") " + maybe(3, pick(CHARSETS)) + " " + maybe(3, pick(OPTIONS));
    }

    private String clause() {
        String one = pick(columns);
        String two = pick(columns);
        return switch (random.nextInt(22)) {
            case 0, 1, 2 -> "ADD " + maybe(2, "COLUMN ") + name() + " " + definition() + place();
            case 3 -> "ADD (" + name() + " " + definition() + ", " + name() + " INT)";
            case 4, 5 -> "DROP " + maybe(2, "COLUMN ") + one;
            case 6, 7 -> "MODIFY " + one + " " + definition() + place();
            case 8 -> "CHANGE " + one + " " + name() + " " + definition() + place();
            case 9 -> "RENAME COLUMN " + one + " TO " + name();
            case 10 ->
                pick("RENAME COLUMN %1$s TO %2$s, RENAME COLUMN %2$s TO %1$s|CHANGE %1$s %2$s INT FIRST, CHANGE %2$s %1$s INT"
                                + "|DROP %1$s, ADD %1$s INT|RENAME COLUMN %1$s TO z, ADD %1$s INT FIRST|DROP %1$s, CHANGE %2$s %1$s INT")
                        .formatted(one, two);
            case 11 -> "ALTER " + one + pick(" SET DEFAULT '1'| DROP DEFAULT| SET INVISIBLE| SET VISIBLE");
            case 12, 13, 14, 15 -> "ADD " + key();
            case 16 -> pick("DROP KEY |DROP INDEX |DROP CONSTRAINT ") + pick(keys);
            case 17 ->
                pick("DROP FOREIGN KEY %1$s|DROP CONSTRAINT %1$s|DROP PRIMARY KEY")
                        .formatted(pick(foreignKeys));
            case 18 ->
                pick("RENAME INDEX %1$s TO %2$s|RENAME KEY %1$s TO %2$s|ALTER INDEX %1$s INVISIBLE")
                        .formatted(pick(keys), name());
            case 19 -> "CONVERT TO " + pick(CHARSETS + "|CHARACTER SET DEFAULT");
            case 20 -> maybe(2, "DEFAULT ") + pick(CHARSETS);
            default -> pick(OPTIONS + "|FORCE|ALGORITHM = COPY|LOCK DEFAULT|DISABLE KEYS");
        };
    }

    private String definition() {
        String type = random.nextInt(3) > 0
                ? pick(TYPES)
                : pick(TEXTS) + " "
                        + maybe(
                                2,
                                pick(
                                        CHARSETS
                                                + "|CHARSET utf16|BINARY|ASCII|UNICODE|BYTE|COLLATE latin1_bin|CHARSET latin1 BINARY"));
        if (random.nextInt(12) == 0) {
            type = pick("INT|CHAR(9)|TIMESTAMP") + maybe(2, " GENERATED ALWAYS") + " AS (" + expression() + ")"
                    + pick("| VIRTUAL| STORED");
        }
        return type
                + maybe(3, pick(" NULL| NOT NULL"))
                + maybe(
                        4,
                        pick(
                                " UNIQUE| UNIQUE KEY| KEY| INVISIBLE| COMMENT 'NOT NULL'| AUTO_INCREMENT UNIQUE| CHECK (1 = 1) NOT ENFORCED"
                                        + "| COLUMN_FORMAT FIXED| REFERENCES " + anyTable() + " (id)| REFERENCES "
                                        + anyTable()));
    }

    private String key() {
        String constraint = maybe(3, "CONSTRAINT " + maybe(2, name())) + " ";
        return switch (random.nextInt(9)) {
            case 0 -> constraint + "PRIMARY KEY " + parts();
            case 1, 2 -> constraint + "UNIQUE " + maybe(2, "INDEX ") + maybe(3, name()) + parts();
            case 3, 4 ->
                pick("KEY |INDEX ") + maybe(3, name()) + maybe(5, " USING BTREE") + parts() + maybe(5, " COMMENT 'x'");
            case 5 ->
                pick("FULLTEXT (%s)|SPATIAL KEY (%s)|CHECK (2 > 1)|KEY ((%s + 1))")
                        .formatted(pick(columns));
            default ->
                constraint + "FOREIGN KEY " + maybe(5, name()) + "(" + pick(columns) + ") REFERENCES " + anyTable()
                        + " (" + pick("id|id|a|b") + ")"
                        + maybe(3, pick(" ON DELETE CASCADE| ON UPDATE SET NULL ON DELETE NO ACTION"));
        };
    }

    private String parts() {
        return " (" + some(2, () -> pick(columns) + maybe(6, pick("(3)|(9)")) + maybe(8, " DESC")) + ")";
    }

    private String expression() {
        return pick("%s + 1|COALESCE(%s, %s)|NULL").formatted(pick(columns), pick(columns));
    }

    private String place() {
        return maybe(
                2, random.nextInt(3) == 0 ? " FIRST" : " AFTER " + (random.nextInt(5) == 0 ? name() : pick(columns)));
    }

    private String anyTable() {
        return pick("||d1.|d2.") + pick("t1|t2|t3|T4");
    }

    private String name() {
        return pick(NAMES);
    }

    private String some(int most, Supplier<String> item) {
        return Stream.generate(item).limit(1 + random.nextInt(most)).collect(Collectors.joining(", "));
    }

    private String maybe(int oneIn, String text) {
        return random.nextInt(oneIn) == 0 ? text : "";
    }

    private String pick(String choices) {
        return pick(List.of(choices.split("\\|", -1)));
    }

    private String pick(Collection<String> choices) {
        return List.copyOf(choices).get(random.nextInt(choices.size()));
    }
}
