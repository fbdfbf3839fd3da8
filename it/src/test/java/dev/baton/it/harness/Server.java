package dev.baton.it.harness;

import dev.baton.lab.sandbox.Installation;
import dev.baton.lab.sandbox.Sandbox;
import java.sql.DriverManager;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.concurrent.atomic.AtomicLong;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/**
 * A real MySQL server: in a container where a Docker engine answers, or else a local process. User root has no
 * password; the binary log and GTIDs are on.
 */
public final class Server implements AutoCloseable {
    /** Stands for whichever series is at hand, from 8.0 on. */
    public static final String ANY_SERIES = "";

    /** mysqld options for a server without GTIDs. */
    public static final List<String> GTIDS_OFF = List.of("--gtid-mode=OFF", "--enforce-gtid-consistency=OFF");

    /** Holds the marks of {@link #awaitChangesOf}. Dumps leave it out. */
    static final String MARK_DATABASE = "harness_marks";

    private static final AtomicLong MARKS = new AtomicLong();
    private static final List<Integer> NO_SUCH_DATABASE_OR_TABLE = List.of(1049, 1146);
    private static final String CONNECTION_OPTIONS =
            "sslMode=DISABLED&allowPublicKeyRetrieval=true&jdbcCompliantTruncation=false&allowLoadLocalInfile=true"
                    + "&maxAllowedPacket=1073741824&connectTimeout=60000&socketTimeout=900000";

    private final Host host;
    private final String version;
    private final InitialState initialState;
    private @Nullable Session shared;

    private Server(Host host) {
        this.host = host;
        version = value("SELECT VERSION()");
        initialState = withShared(InitialState::of);
    }

    /** Starts an empty, non-durable server. The mysqld options override the defaults. */
    public static Server start(String... options) {
        return start(ANY_SERIES, List.of(options));
    }

    /** @param series 9.7, 8.4, 8.0, 5.7 or {@link #ANY_SERIES} */
    public static Server start(String series, List<String> options) {
        List<String> all = new ArrayList<>(Sandbox.FAST);
        all.addAll(List.of("--local-infile=1", "--max-allowed-packet=64M"));
        all.addAll(options);
        if (ContainerHost.AVAILABLE) {
            return new Server(new ContainerHost(series, all));
        }
        return of(Sandbox.start(series.equals(ANY_SERIES) ? Installation.find() : Installation.find(series), all));
    }

    public static Server of(Sandbox sandbox) {
        return new Server(new LocalHost(sandbox));
    }

    public String host() {
        return host.address().host();
    }

    public int port() {
        return host.address().port();
    }

    Host.Address addressForPeers() {
        return host.addressForPeers();
    }

    /** The URL that baton's {@code --source} and {@code --target} take. */
    public String url() {
        return "mysql://root@" + host() + ":" + port();
    }

    /** Such as 8.4. */
    public String series() {
        return version.replaceFirst("^(\\d+\\.\\d+).*", "$1");
    }

    public boolean isAtLeast(String series) {
        return Double.parseDouble(series()) >= Double.parseDouble(series);
    }

    /** A new connection, for session settings, transactions or another thread. */
    public Session session() {
        try {
            String url = "jdbc:mysql://%s:%d/?%s".formatted(host(), port(), CONNECTION_OPTIONS);
            return new Session(DriverManager.getConnection(url, "root", ""));
        } catch (SQLException e) {
            throw new SqlFailure("connecting to " + url(), e);
        }
    }

    /** Runs a {@link Script} on a connection of its own. */
    public void run(String script) {
        try (Session session = session()) {
            session.run(script);
        }
    }

    /** Like {@link #run}, without writing to the binary log. */
    public void runUnlogged(String script) {
        run("SET sql_log_bin = 0;" + script);
    }

    /** The manual's grants, changed as it says for this version. */
    public String adaptGrants(String script) {
        return isAtLeast("8.2") ? script : script.replace("SET_ANY_DEFINER, ALLOW_NONEXISTENT_DEFINER", "SET_USER_ID");
    }

    /** Sets {@code binlog_row_metadata}. 5.7 has none, and logs even less than under MINIMAL. */
    public void logRowMetadata(String value) {
        if (isAtLeast("8.0")) {
            run("SET GLOBAL binlog_row_metadata = " + value);
        }
    }

    /** See {@link Session#value}. */
    public String value(String query) {
        return withShared(session -> session.value(query));
    }

    /** See {@link Session#records}. */
    public List<Map<String, String>> records(String query) {
        return withShared(session -> session.records(query));
    }

    public Dump dump() {
        try (Session session = session()) {
            return new DumpReader(session, series()).read();
        }
    }

    /** The end of the binary log. */
    public Position position() {
        Map<String, String> status = records(isAtLeast("8.4") ? "SHOW BINARY LOG STATUS" : "SHOW MASTER STATUS")
                .get(0);
        return new Position(
                status.get("File"),
                Long.parseLong(status.get("Position")),
                status.get("Executed_Gtid_Set").replace("\n", ""));
    }

    public boolean hasExecuted(String gtids) {
        return value("SELECT GTID_SUBSET('" + gtids + "', @@global.gtid_executed)")
                .equals("1");
    }

    /** Waits until the query, whose table may not exist yet, gives this {@link #value}. */
    public void awaitValue(String query, String expected) {
        Await.until(query + " gives " + expected, () -> {
            try {
                return value(query).equals(expected);
            } catch (SqlFailure failure) {
                if (NO_SUCH_DATABASE_OR_TABLE.contains(failure.errorNumber())) {
                    return false;
                }
                throw failure;
            }
        });
    }

    /**
     * Waits until all that the source has committed has arrived here, by sending a mark after it. Include rules must
     * let database {@value #MARK_DATABASE} through.
     */
    public void awaitChangesOf(Server source) {
        long mark = MARKS.incrementAndGet();
        source.run("""
                CREATE DATABASE IF NOT EXISTS %1$s; USE %1$s;
                CREATE TABLE IF NOT EXISTS marks (id BIGINT PRIMARY KEY);
                INSERT INTO marks VALUES (%2$d)""".formatted(MARK_DATABASE, mark));
        awaitValue("SELECT COUNT(*) FROM %s.marks WHERE id = %d".formatted(MARK_DATABASE, mark), "1");
    }

    /**
     * Makes the server as it was at its start, far quicker than a new one: no other connections, databases, accounts,
     * changed settings, replication setup, binary logs or GTIDs.
     */
    public void reset() {
        withShared(session -> {
            initialState.restore(session, this);
            return null;
        });
    }

    void stopReplicating() {
        withShared(session -> {
            InitialState.stopReplicating(session, this);
            return null;
        });
    }

    /** Forgets the binary logs and GTIDs, and keeps the data. */
    public void resetLog() {
        run(resetLogSql());
    }

    /** Starts a new binary log, and purges all before it. */
    public void purgeLogs() {
        run("FLUSH BINARY LOGS");
        // A dump thread that has yet to notice its replica's end keeps its file.
        Await.until("the old logs are purged", () -> {
            run("PURGE BINARY LOGS TO '" + position().file() + "'");
            return records("SHOW BINARY LOGS").size() == 1;
        });
    }

    public String resetLogSql() {
        return isAtLeast("8.4") ? "RESET BINARY LOGS AND GTIDS" : "RESET MASTER";
    }

    /** Shuts down cleanly. */
    public void stop() {
        dropShared();
        host.stop();
    }

    /** Ends the server with kill -9. */
    public void kill() {
        host.kill();
        dropShared();
    }

    /** Starts again with the same port and data, after a clean stop if it is running. */
    public void restart() {
        dropShared();
        host.restart();
        Await.until(url() + " answers", this::answers);
    }

    @Override
    public void close() {
        dropShared();
        host.close();
    }

    public boolean answers() {
        try {
            return value("SELECT 1").equals("1");
        } catch (SqlFailure failure) {
            return false;
        }
    }

    private synchronized <T> T withShared(Function<Session, T> action) {
        if (shared == null) {
            shared = session();
        }
        try {
            return action.apply(shared);
        } catch (SqlFailure failure) {
            dropShared(); // a test may have killed it
            throw failure;
        }
    }

    private synchronized void dropShared() {
        Session old = shared;
        shared = null;
        if (old != null) {
            old.close();
        }
    }
}
