package dev.baton.it.harness;

import dev.baton.io.Folders;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * A source, a native replica and baton's target, shared by all tests in this JVM, which must not run in parallel. The
 * system properties {@code baton.source} and {@code baton.target} pick the series; the native replica has the target's.
 */
public final class Topology {
    public static final String SOURCE_SERIES = System.getProperty("baton.source", Server.ANY_SERIES);
    public static final String TARGET_SERIES = System.getProperty("baton.target", Server.ANY_SERIES);

    /** mysqld options for a native replica that stops at the first failing transaction, and at once. */
    public static final List<String> REPLICA_OPTIONS =
            List.of("--replica-parallel-workers=1", "--replica-transaction-retries=0", "--skip-replica-start");

    private static @Nullable Topology shared;

    private final Server source;
    private final Server target;
    private final NativeReplica nativeReplica;
    private final Path scratch;

    private Topology() throws IOException {
        var startingSource = Background.call(() -> Server.start(SOURCE_SERIES, List.of()));
        var startingReplica = Background.call(() -> Server.start(TARGET_SERIES, REPLICA_OPTIONS));
        target = Server.start(TARGET_SERIES, List.of());
        source = startingSource.join();
        nativeReplica = new NativeReplica(startingReplica.join());
        scratch = Files.createTempDirectory("baton-it-");
        Runtime.getRuntime().addShutdownHook(new Thread(this::deleteScratch));
    }

    /** The shared servers, running and {@linkplain Server#reset reset}. Nothing replicates yet. */
    public static synchronized Topology fresh() {
        try {
            if (shared == null) {
                shared = new Topology();
            }
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
        List<Server> servers = List.of(shared.nativeReplica.server(), shared.target, shared.source);
        for (Server server : servers) {
            if (!server.answers()) {
                server.restart();
            }
            // Before any reset, since a replica connects again as soon as its source ends the connection.
            server.stopReplicating();
        }
        servers.forEach(Server::reset);
        return shared;
    }

    public Server source() {
        return source;
    }

    /** The server that baton writes to. */
    public Server target() {
        return target;
    }

    public NativeReplica nativeReplica() {
        return nativeReplica;
    }

    /** An empty folder, such as for a relay log, that is deleted when the JVM ends. */
    public Path newFolder() {
        try {
            return Files.createTempDirectory(scratch, "folder-");
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    /** The arguments of a {@code baton run} from the start of the source's log to the target. */
    public List<String> runCommand(Path relayDir, String... options) {
        return runCommand(source, target, relayDir, options);
    }

    /** The same between any two servers. */
    public static List<String> runCommand(Server source, Server target, Path relayDir, String... options) {
        List<String> arguments = new ArrayList<>(List.of(
                "run",
                "--source=" + source.url(),
                "--target=" + target.url(),
                "--relay-dir=" + relayDir,
                "--start=earliest"));
        arguments.addAll(List.of(options));
        return arguments;
    }

    /** Runs baton in this JVM, with a new relay folder, until the target has caught up or replication stops. */
    public Baton.Result catchUp(String... options) {
        return Baton.catchUp(runCommand(newFolder(), options));
    }

    private void deleteScratch() {
        try {
            Folders.delete(scratch);
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }
}
