package dev.baton.io.source;

import com.github.shyiko.mysql.binlog.network.ServerException;
import dev.baton.applier.error.ErrorNumber;
import dev.baton.applier.error.StopException;
import dev.baton.applier.mysql.ConnectionErrors;
import dev.baton.applier.mysql.ServerAddress;
import java.io.IOException;
import java.net.Socket;
import java.net.SocketException;
import java.net.UnknownHostException;
import java.util.Objects;
import org.jspecify.annotations.Nullable;
import org.slf4j.LoggerFactory;

/** Keeps one connection to a source at a time, and tells transient failures from permanent ones. */
final class SourceConnector implements AutoCloseable {
    final ServerAddress address;

    private @Nullable Socket socket;
    private boolean disabled;

    SourceConnector(ServerAddress address) {
        this.address = address;
    }

    /** Ends the previous connection. */
    Source connect(long replicaId) throws IOException {
        return Source.examine(new SourceConnection(newSocket(), address), address, replicaId);
    }

    private synchronized Socket newSocket() throws SocketException {
        close();
        if (disabled) {
            throw new SocketException("baton is stopping");
        }
        socket = address.tls().newSocket();
        return socket;
    }

    /** Ends the present connection. Another may follow. */
    @Override
    public synchronized void close() {
        try {
            if (socket != null) {
                socket.close();
            }
        } catch (IOException e) {
            LoggerFactory.getLogger(SourceConnector.class).debug("Closing the connection to {} failed", address, e);
        }
    }

    /** Ends the connection and refuses new ones. For any thread. */
    synchronized void disable() {
        disabled = true;
        close();
    }

    /** Whether the source has no room for the connection just now. */
    static boolean isBusy(Exception failure) {
        return failure instanceof ServerException answer && ConnectionErrors.isBusy(answer.getErrorCode());
    }

    /** Describes a failure that is worth another try, and throws any other. */
    String describeTransient(IOException failure) {
        address.tlsFailures().throwIfPermanent(failure, failure instanceof ServerException e ? e.getErrorCode() : 0);
        if (!(failure instanceof ServerException answer)) {
            String why = failure.getMessage() == null ? "the source closed the connection" : failure.getMessage();
            return "Cannot read from " + address + ": "
                    + (failure instanceof UnknownHostException ? "unknown host" : why) + ".";
        }
        int number = answer.getErrorCode();
        String text = String.valueOf(answer.getMessage()).replaceFirst("[.\\s]+$", "") + ".";
        if (number == ErrorNumber.SOURCE_CANNOT_SEND_LOG) {
            throw new StopException(number, address + " cannot send its log: " + text, remedyFor(text));
        }
        if (ConnectionErrors.isRefusal(number)) {
            throw new StopException(
                    number,
                    address + " refuses baton: " + text,
                    Objects.requireNonNullElse(
                            ConnectionErrors.remedy(number),
                            "Check the user and password; spaces in a file count. The account needs REPLICATION SLAVE and REPLICATION CLIENT on *.*."
                                    + " One with a REQUIRE clause also needs TLS, or --source-ssl-cert."));
        }
        return address + " answered with error " + number + ": " + text;
    }

    /** Error 1236 stands for many things, which only its text tells apart. */
    private static String remedyFor(String text) {
        if (text.contains("same server_uuid")) {
            return "Give each replica its own --server-id, and do not run two from copies of one relay folder.";
        }
        if (text.contains("more GTIDs") || text.contains("position > file size")) {
            return Continuity.LOST_REMEDY;
        }
        if (text.contains("anonymous transaction")) {
            return "Set gtid_mode=ON_PERMISSIVE on the source until baton has fetched the transactions without GTIDs.";
        }
        if (text.contains("purged") || text.contains("Could not find first log file")) {
            return "The source no longer has the logs that are needed. Give copies of them to 'baton apply', use a"
                    + " source that has them, or load the target afresh. Raise binlog_expire_logs_seconds.";
        }
        return "See the source's error log, and check its binary log with mysqlbinlog.";
    }
}
