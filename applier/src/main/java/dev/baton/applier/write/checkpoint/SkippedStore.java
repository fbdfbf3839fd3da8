package dev.baton.applier.write.checkpoint;

import dev.baton.applier.binlog.TransactionStart;
import dev.baton.applier.mysql.Sql;
import dev.baton.applier.mysql.target.Target;
import dev.baton.applier.support.Clock;
import dev.baton.applier.write.batch.Write;
import java.sql.Connection;
import java.sql.SQLException;
import java.sql.Statement;
import java.time.Instant;
import java.time.temporal.ChronoUnit;

/** Records on the target which transactions an operator has had discarded. Its table is made at the first of them. */
public final class SkippedStore {
    private static final String DEFINITION = """
            CREATE TABLE IF NOT EXISTS baton.skipped (
                channel VARCHAR(64) NOT NULL,
                transaction_name VARCHAR(600) NOT NULL,
                source_position VARCHAR(600) NOT NULL,
                committed_at_utc DATETIME(6) NOT NULL,
                skipped_at_utc DATETIME(6) NOT NULL,
                PRIMARY KEY (channel, transaction_name)
            ) ENGINE = InnoDB CHARACTER SET utf8mb4 COLLATE utf8mb4_bin""";

    private SkippedStore() {}

    public static void create(Target target) throws SQLException {
        try (Connection connection = target.pool().getConnection();
                Statement statement = connection.createStatement()) {
            statement.execute(DEFINITION);
        }
    }

    /** The step that commits with the checkpoint that passes the transaction. */
    public static Write record(String channel, TransactionStart transaction) {
        return new Write.Own("REPLACE INTO baton.skipped VALUES (" + Sql.text(channel) + ", "
                + Sql.text(transaction.name()) + ", " + Sql.text(transaction.position()) + ", "
                + utc(transaction.committed()) + ", " + utc(Clock.SYSTEM.now()) + ")");
    }

    private static String utc(Instant time) {
        return Sql.text(time.truncatedTo(ChronoUnit.MICROS).toString().replace("Z", ""));
    }
}
