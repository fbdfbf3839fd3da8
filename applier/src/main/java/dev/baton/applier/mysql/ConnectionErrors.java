package dev.baton.applier.mysql;

import dev.baton.applier.error.ErrorNumber;
import java.io.EOFException;
import java.net.SocketException;
import java.net.SocketTimeoutException;
import java.sql.SQLException;
import java.sql.SQLTransientConnectionException;
import java.util.Set;
import javax.net.ssl.SSLException;
import org.jspecify.annotations.Nullable;

/** Sorts the ways in which a connection to a source or target fails, by whether another try can succeed. */
public final class ConnectionErrors {
    /** Too many connections, in all or for the user; an account's limit; no memory or thread for another. */
    private static final Set<Integer> BUSY = Set.of(1040, 1203, 1226, 1037, 1041, 1135, 4081);

    /** Shutting down, offline or starting; killed, or idle too long. */
    private static final Set<Integer> ENDED = Set.of(1053, 3032, 3168, 3169, 4031);

    /**
     * Access denied; the host is blocked or not allowed; {@code init_connect} has failed; the plugin cannot be used; the
     * password has expired; the account is locked.
     */
    private static final Set<Integer> REFUSED = Set.of(
            ErrorNumber.DATABASE_ACCESS_DENIED,
            ErrorNumber.ACCESS_DENIED,
            ErrorNumber.PRIVILEGE_NEEDED,
            1698,
            1129,
            1130,
            1184,
            1251,
            1524,
            1820,
            1862,
            3118,
            3955);

    private ConnectionErrors() {}

    /** Whether the server has no room for the connection just now. */
    public static boolean isBusy(int number) {
        return BUSY.contains(number);
    }

    /** Whether the server will refuse the account until someone changes something. */
    public static boolean isRefusal(int number) {
        return REFUSED.contains(number);
    }

    /** Whether the connection is lost or could not be made, and a later one may work. */
    public static boolean isTemporary(SQLException failure) {
        SQLException e = unwrap(failure);
        int number = e.getErrorCode();
        return !isRefusal(number)
                && number != ErrorNumber.PACKET_TOO_LARGE
                && (isBusy(number)
                        || ENDED.contains(number)
                        || e instanceof SQLTransientConnectionException
                        || (e.getSQLState() != null && e.getSQLState().startsWith("08"))
                        || (number == 0 && brokeOff(e)));
    }

    /** The server's or driver's own error, where the pool reports only that it has waited in vain. */
    public static SQLException unwrap(SQLException e) {
        return e instanceof SQLTransientConnectionException && e.getCause() instanceof SQLException cause ? cause : e;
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

    /** What to do about such an error, or null if it is of another kind. */
    public static @Nullable String remedy(int number) {
        return switch (number) {
            case 1040 -> "Raise max_connections there, or end other connections.";
            case 1203, 1226 -> "Raise or lift that limit for baton's account.";
            case 1129 -> "Run TRUNCATE performance_schema.host_cache there.";
            case 1130 -> "Create baton's account for this host.";
            case 1184 -> "Mend init_connect there, or grant baton's account CONNECTION_ADMIN, which skips it.";
            case 1820, 1862 -> "Give the account a new password.";
            case 3118, 3955 -> "Unlock the account with ALTER USER … ACCOUNT UNLOCK.";
            default -> null;
        };
    }
}
