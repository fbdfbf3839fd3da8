package dev.baton.lab.sandbox;

import dev.baton.io.Folders;
import java.io.IOException;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.SQLException;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * A throwaway mysqld process on a free port of 127.0.0.1: user root with no password, binary log and GTIDs on, the port
 * as its server id. Closing it, or any end of this JVM, kills the server and deletes its files.
 */
public final class Sandbox implements AutoCloseable {
    public static final String HOST = "127.0.0.1";

    /** Options for a small, quick server. It survives a kill -9 of its process, but not a crash of the machine. */
    public static final List<String> FAST = List.of(
            "--innodb-flush-log-at-trx-commit=2",
            "--sync-binlog=0",
            "--innodb-doublewrite=0",
            "--innodb-flush-method=nosync",
            "--loose-innodb-redo-log-capacity=64M",
            "--performance-schema=0");

    private static final Duration TIMEOUT = Duration.ofMinutes(5);
    private static final Duration POLL = Duration.ofMillis(20);
    private static final int PORT_TRIES = 3;

    private final Installation installation;
    private final List<String> options;
    private final Map<String, String> environment;
    private final Path folder;
    private final CleanupProcess cleanupProcess;
    private final Thread shutdownHook = new Thread(this::close, "sandbox-cleanup");
    private int port;
    private boolean closed;
    private @Nullable Process process;

    private Sandbox(Installation installation, List<String> options, Map<String, String> environment)
            throws IOException {
        this.installation = installation;
        this.environment = Map.copyOf(environment);
        this.options = List.copyOf(options);
        folder = Files.createTempDirectory("baton-mysql-");
        cleanupProcess = new CleanupProcess(folder);
        Runtime.getRuntime().addShutdownHook(shutdownHook);
    }

    /** Starts an empty server. The mysqld options override the defaults; write each as {@code --name=value}. */
    public static Sandbox start(Installation installation, List<String> options) {
        return start(installation, options, installation.blankData(options));
    }

    /** Starts a server on a copy of a stopped server's data directory. */
    public static Sandbox start(Installation installation, List<String> options, Path data) {
        return start(installation, options, data, Map.of());
    }

    /** The same, with more variables in mysqld's environment. */
    public static Sandbox start(
            Installation installation, List<String> options, Path data, Map<String, String> environment) {
        try {
            Sandbox sandbox = new Sandbox(installation, options, environment);
            try {
                sandbox.copyIn(data);
                sandbox.launchOnFreePort();
                return sandbox;
            } catch (IOException | RuntimeException e) {
                sandbox.close();
                throw e;
            }
        } catch (IOException e) {
            throw new SandboxException("Cannot start a MySQL server", e);
        }
    }

    /** A port of 127.0.0.1 that was free a moment ago. */
    public static int freePort() {
        try (ServerSocket socket = new ServerSocket(0, 1, InetAddress.getLoopbackAddress())) {
            return socket.getLocalPort();
        } catch (IOException e) {
            throw new SandboxException("Cannot find a free port", e);
        }
    }

    public Installation installation() {
        return installation;
    }

    public int port() {
        return port;
    }

    /** The URL that baton's {@code --source} and {@code --target} take. */
    public String url() {
        return "mysql://root@" + HOST + ":" + port;
    }

    public Connection connect() throws SQLException {
        return DriverManager.getConnection("jdbc:mysql://" + HOST + ":" + port + "/?sslMode=DISABLED", "root", "");
    }

    /** Holds the tables and the binary logs, {@code binlog.000001} and on. */
    public Path dataDirectory() {
        return folder.resolve("data");
    }

    public synchronized ProcessHandle process() {
        if (process == null) {
            throw new IllegalStateException("The server is not running");
        }
        return process.toHandle();
    }

    /** Shuts the server down cleanly and keeps its files. */
    public void stop() {
        Process running = currentProcess();
        if (running != null) {
            running.destroy();
            if (!Programs.await(running, TIMEOUT)) {
                throw new SandboxException("mysqld did not shut down within " + TIMEOUT.toMinutes() + " minutes");
            }
            kill();
        }
    }

    /** Ends the server with kill -9 and keeps its files. */
    public synchronized void kill() {
        if (process != null) {
            Programs.kill(process);
            process = null;
            cleanupProcess.unwatch();
        }
    }

    /** Starts the server again on the same port and files, after a clean stop if it is running. */
    public void restart() {
        stop();
        try {
            if (!launch()) {
                throw startFailure();
            }
        } catch (IOException e) {
            throw new SandboxException("Cannot restart the MySQL server", e);
        }
    }

    @Override
    public synchronized void close() {
        if (!closed) {
            closed = true;
            try {
                kill();
            } finally {
                cleanupProcess.cleanUp();
                Programs.forget(shutdownHook);
            }
        }
    }

    private synchronized @Nullable Process currentProcess() {
        return process;
    }

    private synchronized void copyIn(Path data) throws IOException {
        Files.createDirectory(folder.resolve("tmp"));
        Folders.copy(data, dataDirectory());
    }

    /** Another process can take the port between our look at it and mysqld's bind. */
    private void launchOnFreePort() throws IOException {
        for (int tries = 1; ; tries++) {
            port = freePort();
            if (launch()) {
                return;
            }
            if (tries == PORT_TRIES || !Programs.read(log()).contains("Bind on TCP/IP port")) {
                throw startFailure();
            }
        }
    }

    /** Readiness is read from the log: an answer on the port could come from some other server. */
    private boolean launch() throws IOException {
        Process started = spawn();
        for (long pollsLeft = TIMEOUT.dividedBy(POLL);
                !Programs.read(log()).contains("ready for connections");
                pollsLeft--) {
            if (Programs.await(started, POLL) || pollsLeft == 0) {
                kill();
                return false;
            }
        }
        return true;
    }

    private synchronized Process spawn() throws IOException {
        if (closed) {
            throw new SandboxException("The server has been closed");
        }
        List<String> command = installation.mysqld(dataDirectory());
        command.addAll(List.of(
                "--bind-address=" + HOST,
                "--port=" + port,
                "--socket=",
                "--loose-mysqlx=0",
                "--pid-file=" + folder.resolve("pid"),
                "--tmpdir=" + folder.resolve("tmp"),
                "--secure-file-priv=" + folder.resolve("tmp"),
                "--server-id=" + port,
                "--gtid-mode=ON",
                "--enforce-gtid-consistency=ON",
                "--log-bin=binlog",
                "--relay-log=relay"));
        command.addAll(options);
        if (!environment.isEmpty()) {
            environment.forEach((name, value) -> command.add(0, name + "=" + value));
            command.add(0, "env");
        }
        Process started = Programs.start(command, log());
        process = started;
        cleanupProcess.watch(started);
        return started;
    }

    private SandboxException startFailure() throws IOException {
        return new SandboxException("mysqld did not start:\n" + Programs.tail(Programs.read(log())));
    }

    private Path log() {
        return folder.resolve("mysqld.log");
    }
}
