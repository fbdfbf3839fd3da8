package dev.baton.applier.merge;

import dev.baton.applier.connection.RawQuery;
import dev.baton.applier.lane.Lane;
import dev.baton.applier.target.Target;
import java.sql.Connection;
import java.sql.ResultSet;
import java.sql.SQLException;

/** Runs one statement on the target, and returns its result. */
@FunctionalInterface
interface Runner {
    ResultSet run(String sql) throws SQLException;

    static Runner on(Connection connection) throws SQLException {
        RawQuery raw = new RawQuery(connection);
        return sql -> raw.run(sql).get(0);
    }

    static Runner on(Lane lane) {
        return sql -> lane.session().query(sql);
    }

    /** Holds a connection only for the time of each statement. */
    static Runner on(Target target) {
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
