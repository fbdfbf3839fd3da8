package dev.baton.applier.mysql.target;

import dev.baton.applier.error.ErrorNumber;
import dev.baton.applier.error.RetryException;
import dev.baton.applier.error.StopException;
import java.io.EOFException;
import java.net.SocketException;
import java.net.SocketTimeoutException;
import java.sql.SQLException;
import java.util.Set;
import java.util.regex.Pattern;
import javax.net.ssl.SSLException;
import org.jspecify.annotations.Nullable;

/** Tells transient errors of the target from permanent ones, and words the permanent ones. */
public final class TargetErrors {
    /** Too many connections, in all or for the user; shutting down, offline or starting; killed, or idle too long. */
    private static final Set<Integer> NO_CONNECTION = Set.of(1040, 1203, 1053, 3032, 3168, 3169, 4031);

    private static final int OPTION_PREVENTS_STATEMENT = 1290;
    private static final int UNKNOWN_TIME_ZONE = 1298;
    private static final int INTERRUPTED = 1317;
    private static final int UNSAFE_ROUTINE = 1418;
    private static final int ROUTINE_NEEDS_SUPER = 1419;
    private static final int READ_ONLY_MODE = 1836;
    private static final int LOCAL_FILES_DISABLED = 3948;

    /** The server quotes the row's values in these. */
    private static final Pattern QUOTED_VALUE = Pattern.compile("(?s)(Duplicate entry|value:) '.*'(?= for )");

    private TargetErrors() {}

    public static boolean isConnectionLoss(SQLException e) {
        int number = e.getErrorCode();
        if (e instanceof java.sql.SQLTransientConnectionException && e.getCause() instanceof SQLException cause) {
            return isConnectionLoss(cause);
        }
        return number != ErrorNumber.PACKET_TOO_LARGE
                && (NO_CONNECTION.contains(number)
                        || e instanceof java.sql.SQLTransientConnectionException
                        || (e.getSQLState() != null && e.getSQLState().startsWith("08"))
                        || (number == 0 && brokeOff(e)));
    }

    /** The driver gives no SQL state to a connection that ends in the middle of an answer. */
    private static boolean brokeOff(@Nullable Throwable failure) {
        return failure != null
                && (failure instanceof EOFException
                        || failure instanceof SocketException
                        || failure instanceof SocketTimeoutException
                        || failure instanceof SSLException
                        || brokeOff(failure.getCause()));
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
    public static StopException stop(String action, SQLException e) {
        return new StopException(e.getErrorCode(), action + " failed on the target: " + reason(e) + ".", remedy(e))
                .causedBy(e);
    }

    public static String reason(SQLException e) {
        String message = String.valueOf(e.getMessage());
        if (isConnectionLoss(e)) {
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
        return switch (e.getErrorCode()) {
            case ErrorNumber.ROW_NOT_FOUND, ErrorNumber.DUPLICATE_KEY, ErrorNumber.JSON_DIFF_FAILED ->
                "The target's rows differ from the source's. Repair them, or pass over such rows with"
                        + " --replica-skip-errors=" + e.getErrorCode() + ".";
            case ErrorNumber.NO_PARENT_ROW, ErrorNumber.ROW_IS_REFERENCED ->
                "Repair the related rows on the target, or drop the foreign key if its other table is filtered out.";
            case ErrorNumber.UNKNOWN_ERROR ->
                "The target's error log has the reason. Most often baton's account lacks INSERT, UPDATE or DELETE"
                        + " on the table.";
            case ErrorNumber.PACKET_TOO_LARGE -> "Raise max_allowed_packet on the target.";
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
