package dev.baton.applier.mysql.target;

import dev.baton.applier.error.ErrorNumber;
import dev.baton.applier.error.StopException;
import dev.baton.applier.mysql.Queries;
import java.sql.Connection;
import java.sql.SQLException;
import java.util.List;
import java.util.Set;

/**
 * The target's own {@code replica_skip_errors}. The server applies it to BINLOG statements too: at such an error it
 * drops the rest of the event and reports success. No session can turn that off, and only a restart changes it.
 */
public record SkippedErrors(String setting) {
    /** Those of {@code ddl_exist_errors}. Of these, only a missing table can happen to a row image. */
    private static final Set<String> OF_DDL =
            Set.of("1007", "1008", "1050", "1051", "1054", "1060", "1061", "1068", "1091", "1146");

    private static final int RENAMED = 80026;

    static SkippedErrors of(Connection connection, int version) throws SQLException {
        String sql = "SELECT @@" + (version < RENAMED ? "slave" : "replica") + "_skip_errors";
        return new SkippedErrors(Queries.string(connection, sql));
    }

    public boolean losesRows() {
        return !setting.equals("OFF") && !OF_DDL.containsAll(numbers());
    }

    /** If so, a table has to be locked before row images are sent to it. */
    public boolean hidesMissingTable() {
        return numbers().contains(Integer.toString(ErrorNumber.NO_SUCH_TABLE));
    }

    private List<String> numbers() {
        return List.of(setting.split(",", -1));
    }

    /** Why row images cannot be used, as a sentence without its full stop. */
    public String reason() {
        return "The target has replica_skip_errors=" + setting + ", under which it would drop row images in silence";
    }

    public StopException stop() {
        return new StopException(
                reason() + ".",
                "Restart the target without that setting, or start baton with --writer=sql. To pass over errors, give"
                        + " baton --replica-skip-errors.");
    }
}
