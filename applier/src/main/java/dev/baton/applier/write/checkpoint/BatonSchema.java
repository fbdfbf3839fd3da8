package dev.baton.applier.write.checkpoint;

import dev.baton.applier.error.StopException;
import dev.baton.applier.mysql.Queries;
import dev.baton.applier.mysql.target.Target;
import java.sql.Connection;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.List;

/** Creates the {@code baton} schema. */
public final class BatonSchema {
    /** Of the schema's tables. Each checkpoint row carries it, from the takeover on. */
    static final int FORMAT_VERSION = 2;

    private static final List<String> DEFINITIONS =
            List.of("CREATE DATABASE IF NOT EXISTS baton CHARACTER SET utf8mb4 COLLATE utf8mb4_bin", """
            CREATE TABLE IF NOT EXISTS baton.checkpoint (
              channel VARCHAR(64) NOT NULL PRIMARY KEY,
              format_version INT NOT NULL,
              source_uuid VARCHAR(36) NOT NULL,
              source_server_id BIGINT NOT NULL,
              epoch BIGINT NOT NULL,
              sequence_number BIGINT NOT NULL,
              gtids MEDIUMTEXT NOT NULL,
              source_file VARCHAR(512) NOT NULL,
              source_offset BIGINT NOT NULL,
              source_file_created BIGINT NOT NULL,
              source_sessions MEDIUMTEXT NOT NULL,
              intent VARCHAR(255)
            ) ENGINE = InnoDB CHARACTER SET utf8mb4 COLLATE utf8mb4_bin""", """
            CREATE TABLE IF NOT EXISTS baton.origin (
              channel VARCHAR(64) NOT NULL,
              lane TINYINT NOT NULL,
              origin VARCHAR(36) NOT NULL,
              thread_id BIGINT NOT NULL,
              sequence_number BIGINT NOT NULL,
              PRIMARY KEY (channel, lane)
            ) ENGINE = InnoDB CHARACTER SET utf8mb4 COLLATE utf8mb4_bin""", """
            CREATE TABLE IF NOT EXISTS baton.prepared_xa (
              channel VARCHAR(64) NOT NULL,
              xid VARCHAR(300) NOT NULL,
              part INT NOT NULL,
              events MEDIUMBLOB NOT NULL,
              PRIMARY KEY (channel, xid, part)
            ) ENGINE = InnoDB CHARACTER SET utf8mb4 COLLATE utf8mb4_bin""");

    private BatonSchema() {}

    /** Creates what is missing. An account needs CREATE only for that. */
    public static void create(Target target) throws SQLException {
        try (Connection connection = target.pool().getConnection()) {
            create(connection);
        }
    }

    static void create(Connection connection) throws SQLException {
        String present = "SELECT TABLE_NAME FROM information_schema.TABLES WHERE TABLE_SCHEMA = ?";
        try (Statement statement = connection.createStatement()) {
            List<String> tables = Queries.strings(connection, present, Target.SCHEMA);
            refuseNewer(connection, tables);
            if (!tables.containsAll(List.of("checkpoint", "origin", "prepared_xa"))) {
                for (String definition : DEFINITIONS) {
                    statement.execute(definition);
                }
            }
            MergeSchema.create(statement, tables);
            AddedTables.create(statement, tables);
        }
    }

    /** The channels share the tables, so one newer checkpoint makes the whole schema a newer one. */
    public static void refuseNewer(Connection connection, List<String> tables) throws SQLException {
        if (tables.contains("checkpoint")) {
            String newest = "SELECT COALESCE(MAX(format_version), 0) FROM baton.checkpoint";
            requireKnown(Integer.parseInt(Queries.strings(connection, newest).get(0)));
        }
    }

    static void requireKnown(int format) {
        if (format > FORMAT_VERSION) {
            throw new StopException(
                    "The target's baton schema has format " + format + ", and this baton reads up to " + FORMAT_VERSION
                            + ".",
                    "Use the newer baton that wrote it.");
        }
    }
}
