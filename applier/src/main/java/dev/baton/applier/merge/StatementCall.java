package dev.baton.applier.merge;

import dev.baton.applier.mysql.driver.RawQuery;
import dev.baton.applier.mysql.target.Target;
import java.sql.Connection;
import java.sql.ResultSet;
import java.sql.SQLException;

/** Runs one statement on the target, and returns its result. */
@FunctionalInterface
interface StatementCall {
    ResultSet run(String sql) throws SQLException;

    static StatementCall on(Connection connection) throws SQLException {
        RawQuery raw = new RawQuery(connection);
        return sql -> raw.run(sql).get(0);
    }

    /** Holds a connection only for the time of each statement. */
    static StatementCall on(Target target) {
        return sql -> {
            try (Connection connection = target.pool().getConnection()) {
                return on(connection).run(sql);
            }
        };
    }

    default boolean finds(String query) throws SQLException {
        return run(query).next();
    }
}
