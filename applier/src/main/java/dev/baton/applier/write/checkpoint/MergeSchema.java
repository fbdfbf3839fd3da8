package dev.baton.applier.write.checkpoint;

import java.sql.SQLException;
import java.sql.Statement;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;

/** This package's tables in the {@code baton} schema. */
final class MergeSchema {
    private static final String OPTIONS = " ENGINE = InnoDB CHARACTER SET utf8mb4 COLLATE utf8mb4_bin";
    private static final Map<String, String> TABLES =
            Map.of("feed", """
            target_database VARCHAR(64) NOT NULL,
            target_table VARCHAR(64) NOT NULL,
            channel VARCHAR(64) NOT NULL,
            source_database VARCHAR(64) NOT NULL,
            source_table VARCHAR(64) NOT NULL,
            state VARCHAR(16) NOT NULL,
            seen_columns MEDIUMTEXT NOT NULL,
            own_columns MEDIUMTEXT NOT NULL,
            passed BLOB NOT NULL,
            waived BLOB NOT NULL,
            waiting BOOL NOT NULL DEFAULT FALSE,
            holding BOOL NOT NULL DEFAULT FALSE,
            PRIMARY KEY (target_database, target_table, channel, source_database, source_table),
            KEY (channel, source_database)""", "table_change", """
            target_database VARCHAR(64) NOT NULL,
            target_table VARCHAR(64) NOT NULL,
            number INT NOT NULL,
            clause MEDIUMBLOB NOT NULL,
            timing VARCHAR(16) NOT NULL,
            state VARCHAR(16) NOT NULL,
            digest VARCHAR(36) NOT NULL,
            statement INT NOT NULL,
            first_shard VARCHAR(200) NOT NULL,
            statement_text TEXT NOT NULL,
            columns_before MEDIUMTEXT NOT NULL,
            collation_id INT NOT NULL,
            charset VARCHAR(64) NOT NULL,
            sql_mode BIGINT NOT NULL,
            settings TEXT NOT NULL,
            PRIMARY KEY (target_database, target_table, number)""", "object_change", """
            target_database VARCHAR(64) NOT NULL,
            target_table VARCHAR(64) NOT NULL,
            kind VARCHAR(16) NOT NULL,
            number INT NOT NULL,
            statement_key VARCHAR(36) NOT NULL,
            statement_text TEXT NOT NULL,
            shards MEDIUMTEXT NOT NULL,
            PRIMARY KEY (target_database, target_table, kind, number)""", "held_rows", """
            number BIGINT NOT NULL AUTO_INCREMENT PRIMARY KEY,
            target_database VARCHAR(64) NOT NULL,
            target_table VARCHAR(64) NOT NULL,
            channel VARCHAR(64) NOT NULL,
            source_database VARCHAR(64) NOT NULL,
            source_table VARCHAR(64) NOT NULL,
            own_columns MEDIUMTEXT NOT NULL,
            passed BLOB NOT NULL,
            source_version INT NOT NULL,
            has_checksums BOOL NOT NULL,
            zone VARCHAR(255) NOT NULL,
            is_last_part BOOL NOT NULL,
            events MEDIUMBLOB NOT NULL""");

    private MergeSchema() {}

    /** Creates those that are missing. */
    static void create(Statement statement, List<String> present) throws SQLException {
        for (Map.Entry<String, String> table : new TreeMap<>(TABLES).entrySet()) {
            if (!present.contains(table.getKey())) {
                statement.execute(
                        "CREATE TABLE IF NOT EXISTS baton." + table.getKey() + " (" + table.getValue() + ")" + OPTIONS);
            }
        }
    }
}
