package dev.baton.applier.write.checkpoint;

import java.sql.SQLException;
import java.sql.Statement;
import java.util.List;

/**
 * The tables that format 2 adds to the {@code baton} schema. A format adds tables and never columns, since the account
 * need not have ALTER. A missing row must therefore mean what format 1 meant.
 */
final class AddedTables {
    private record Table(String name, String columns) {}

    private static final List<Table> TABLES = List.of(
            new Table("control", """
            channel VARCHAR(64) NOT NULL PRIMARY KEY,
            controls MEDIUMTEXT NOT NULL"""),
            new Table("command", """
            id CHAR(36) NOT NULL,
            channel VARCHAR(64) NOT NULL,
            sent_at DATETIME(3) NOT NULL,
            request MEDIUMTEXT NOT NULL,
            worker VARCHAR(64),
            answer MEDIUMTEXT,
            PRIMARY KEY (id, channel)"""),
            new Table("source_schema", """
            channel VARCHAR(64) NOT NULL,
            source_database VARCHAR(64) NOT NULL,
            source_name VARCHAR(64) NOT NULL,
            definition MEDIUMTEXT NOT NULL,
            PRIMARY KEY (channel, source_database, source_name)"""),
            new Table("inherited_rule", """
            channel VARCHAR(64) NOT NULL,
            source_database VARCHAR(64) NOT NULL,
            source_name VARCHAR(64) NOT NULL,
            rule_database VARCHAR(64) NOT NULL,
            rule_name VARCHAR(64) NOT NULL,
            PRIMARY KEY (channel, source_database, source_name, rule_database, rule_name)"""),
            new Table("shard_copy", """
            channel VARCHAR(64) NOT NULL,
            source_database VARCHAR(64) NOT NULL,
            source_name VARCHAR(64) NOT NULL,
            is_tools_own BOOL NOT NULL,
            default_database VARCHAR(64) NOT NULL,
            status BLOB NOT NULL,
            statement LONGBLOB,
            PRIMARY KEY (channel, source_database, source_name)"""),
            new Table("mask_key", """
            channel VARCHAR(64) NOT NULL PRIMARY KEY,
            fingerprint CHAR(16) NOT NULL"""),
            new Table("channel_heartbeat", """
            channel VARCHAR(64) NOT NULL PRIMARY KEY,
            table_schema VARCHAR(64) NOT NULL,
            table_name VARCHAR(64) NOT NULL,
            server_id INT UNSIGNED NOT NULL,
            complete_up_to DATETIME(6) NOT NULL"""));

    private AddedTables() {}

    /** Creates those that are missing. */
    static void create(Statement statement, List<String> present) throws SQLException {
        for (Table table : TABLES) {
            if (!present.contains(table.name)) {
                statement.execute("CREATE TABLE IF NOT EXISTS baton." + table.name + " (" + table.columns
                        + ") ENGINE = InnoDB CHARACTER SET utf8mb4 COLLATE utf8mb4_bin");
            }
        }
    }
}
