package dev.baton.applier.mysql;

import java.sql.SQLException;

/** Something to do on a server. */
@FunctionalInterface
public interface SqlWork {
    void run() throws SQLException;
}
