package dev.baton.applier.mysql.target;

import dev.baton.applier.error.ErrorNumber;
import dev.baton.applier.error.RetryException;
import dev.baton.applier.error.StopException;
import dev.baton.applier.mysql.ConnectionErrors;
import java.sql.Connection;
import java.sql.SQLException;
import java.util.regex.Pattern;
import javax.sql.DataSource;

/** Tells transient errors of the target from permanent ones, and words the permanent ones. */
public final class TargetErrors {
    private static final int BINLOG_CACHE_FULL = 1197;
    private static final int OPTION_PREVENTS_STATEMENT = 1290;
    private static final int UNKNOWN_TIME_ZONE = 1298;
    private static final int INTERRUPTED = 1317;
    private static final int UNSAFE_ROUTINE = 1418;
    private static final int ROUTINE_NEEDS_SUPER = 1419;
    private static final int READ_ONLY_MODE = 1836;
    private static final int LOCAL_FILES_DISABLED = 3948;

    /** The server quotes the row's values in these. */
    private static final Pattern QUOTED_VALUE = Pattern.compile("(?s)(Duplicate entry|value:) '.*'(?= for )");

    /** Finds something out on a connection. */
    @FunctionalInterface
    public interface Lookup<T> {
        T on(Connection connection) throws SQLException;
    }

    private TargetErrors() {}

    /** For code that cannot pass an {@link SQLException} on. That becomes the cause of a {@link #stop}. */
    public static <T> T lookUp(DataSource pool, String action, Lookup<T> lookup) {
        try (Connection connection = pool.getConnection()) {
            return lookup.on(connection);
        } catch (SQLException e) {
            throw stop(action, e);
        }
    }

    public static boolean isConnectionLoss(SQLException e) {
        return ConnectionErrors.isTemporary(e);
    }

    /** Whether the table is not there, or its whole database. */
    public static boolean isMissingTable(SQLException e) {
        return e.getErrorCode() == ErrorNumber.NO_SUCH_TABLE || e.getErrorCode() == ErrorNumber.UNKNOWN_DATABASE;
    }

    /** Whether the same work may succeed a little later. */
    public static boolean isTransient(SQLException e) {
        return switch (e.getErrorCode()) {
            case ErrorNumber.DEADLOCK,
                    ErrorNumber.LOCK_WAIT_TIMEOUT,
                    ErrorNumber.DEFINITION_CHANGED,
                    INTERRUPTED,
                    READ_ONLY_MODE -> true;
            case OPTION_PREVENTS_STATEMENT -> String.valueOf(e.getMessage()).contains("read-only");
            default -> e instanceof RetryException || isConnectionLoss(e);
        };
    }

    /** @param action what failed, as the subject of a sentence */
    public static StopException stop(String action, SQLException failure) {
        SQLException e = ConnectionErrors.unwrap(failure);
        return stop(action + " failed on the target", e, remedy(e));
    }

    /** For any server. Its reason follows what has happened, behind a colon. */
    public static StopException stop(String what, SQLException e, String remedy) {
        return new StopException(e.getErrorCode(), what + ": " + reason(e) + ".", remedy).causedBy(e);
    }

    public static String reason(SQLException failure) {
        SQLException e = ConnectionErrors.unwrap(failure);
        String message = String.valueOf(e.getMessage());
        if (e.getErrorCode() == 0 && isConnectionLoss(e)) {
            Throwable root = e;
            while (root.getCause() != null) {
                root = root.getCause();
            }
            message = String.valueOf(root.getMessage()).lines().findFirst().orElse("");
        }
        return QUOTED_VALUE.matcher(message).replaceFirst("$1").strip().replaceFirst("\\.$", "");
    }

    private static String remedy(SQLException e) {
        if (e.getCause() instanceof OutOfMemoryError) {
            return "Give baton more memory, such as with BATON_JAVA_OPTS=-Xmx2g.";
        }
        String forConnection = ConnectionErrors.remedy(e.getErrorCode());
        if (forConnection != null) {
            return forConnection;
        }
        return switch (e.getErrorCode()) {
            case ErrorNumber.ROW_NOT_FOUND, ErrorNumber.DUPLICATE_KEY, ErrorNumber.JSON_DIFF_FAILED ->
                "The target's rows differ from the source's. Run baton repair, or pass over such rows with"
                        + " --replica-skip-errors=" + e.getErrorCode() + ".";
            case ErrorNumber.NO_PARENT_ROW, ErrorNumber.ROW_IS_REFERENCED ->
                "Repair the related rows on the target, or drop the foreign key if its other table is filtered out.";
            case ErrorNumber.UNKNOWN_ERROR ->
                "The target's error log has the reason. Most often baton's account lacks INSERT, UPDATE or DELETE"
                        + " on the table.";
            case ErrorNumber.PACKET_TOO_LARGE -> "Raise max_allowed_packet on the target.";
            case BINLOG_CACHE_FULL -> "Raise max_binlog_cache_size on the target.";
            case ErrorNumber.ACCESS_DENIED ->
                "Check the target's user and password; spaces in a file count. An account with a REQUIRE clause also needs TLS, or --target-ssl-cert.";
            case ErrorNumber.DATABASE_ACCESS_DENIED, ErrorNumber.TABLE_ACCESS_DENIED, ErrorNumber.PRIVILEGE_NEEDED ->
                "Grant baton's account that privilege.";
            case OPTION_PREVENTS_STATEMENT, READ_ONLY_MODE ->
                "A read_only target needs CONNECTION_ADMIN for baton's account, and super_read_only must be off.";
            case UNKNOWN_TIME_ZONE -> "Load the time zone tables on the target with mysql_tzinfo_to_sql.";
            case UNSAFE_ROUTINE, ROUTINE_NEEDS_SUPER ->
                "Run SET PERSIST log_bin_trust_function_creators = ON on the target.";
            case LOCAL_FILES_DISABLED -> "Run SET PERSIST local_infile = ON on the target.";
            default ->
                isConnectionLoss(e)
                        ? "Check that the target is running, and its host and port in --target."
                        : "Remove the cause on the target, or filter the object out.";
        };
    }
}
