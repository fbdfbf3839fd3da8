package dev.baton.applier.plan;

import java.io.IOException;
import java.sql.SQLException;

/** Takes steps in the order of the log. A stage is a sink that hands them on to another. */
@FunctionalInterface
public interface Sink {
    /** @throws StopException if the log is not to be followed further */
    void accept(Step step) throws SQLException, IOException;
}
