package dev.baton.applier.write.checkpoint;

import dev.baton.applier.mysql.Queries;
import dev.baton.applier.mysql.Sql;
import dev.baton.applier.mysql.target.Target;
import dev.baton.applier.support.Digests;
import java.sql.Connection;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.Collection;
import java.util.List;
import java.util.stream.Collectors;

/**
 * The column and row rules with which a channel has started. They were spelt right then, so they may match nothing now.
 * Only a digest of each is stored.
 */
public final class MatchedRules {
    private static final String EXISTS =
            "SELECT 1 FROM information_schema.TABLES WHERE TABLE_SCHEMA = 'baton' AND TABLE_NAME = 'matched_rule'";
    private static final String DEFINITION = """
            CREATE TABLE IF NOT EXISTS baton.matched_rule (
              channel VARCHAR(64) NOT NULL,
              digest CHAR(36) NOT NULL,
              PRIMARY KEY (channel, digest)
            ) ENGINE = InnoDB CHARACTER SET utf8mb4 COLLATE utf8mb4_bin""";

    private final String channel;
    private final List<String> digests;

    public MatchedRules(Connection target, String channel) throws SQLException {
        this.channel = channel;
        digests = Queries.strings(target, EXISTS).isEmpty()
                ? List.of()
                : Queries.strings(target, "SELECT digest FROM baton.matched_rule WHERE channel = ?", channel);
    }

    public boolean contains(String rule) {
        return digests.contains(digest(rule));
    }

    public void add(Target target, Collection<String> rules) throws SQLException {
        String rows = rules.stream()
                .filter(rule -> !contains(rule))
                .map(rule -> "(" + Sql.text(channel) + ", " + Sql.text(digest(rule)) + ")")
                .collect(Collectors.joining(", "));
        if (rows.isEmpty()) {
            return;
        }
        BatonSchema.create(target);
        try (Connection connection = target.pool().getConnection();
                Statement statement = connection.createStatement()) {
            if (Queries.strings(connection, EXISTS).isEmpty()) {
                statement.execute(DEFINITION);
            }
            statement.execute("INSERT IGNORE INTO baton.matched_rule VALUES " + rows);
        }
    }

    private static String digest(String rule) {
        return Digests.of(rule);
    }
}
