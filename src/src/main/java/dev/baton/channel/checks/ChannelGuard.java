package dev.baton.channel.checks;

import dev.baton.applier.error.StopException;
import dev.baton.applier.mysql.Queries;
import dev.baton.applier.mysql.ServerAddress;
import dev.baton.applier.mysql.target.Target;
import dev.baton.applier.mysql.target.TargetErrors;
import dev.baton.applier.plan.options.ApplierOptions;
import dev.baton.io.source.LoggingFile;
import dev.baton.io.source.SourceGuard;
import dev.baton.io.source.SourceLogging;
import dev.baton.io.source.SourceQueries;
import java.io.IOException;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.SQLException;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** Keeps a running channel off a source whose log lacks what it replicates, or brings its own changes back. */
public final class ChannelGuard implements SourceGuard {

    private final ServerAddress target;
    private final ApplierOptions options;
    private volatile @Nullable RingCheck checks;
    private volatile boolean ringCheckDue;

    public ChannelGuard(ServerAddress target, ApplierOptions options) {
        this.target = target;
        this.options = options;
    }

    /** The target is asked only where it must be, so that fetching goes on while it is away. */
    @Override
    public void check(SourceLogging logging, SourceQueries<IOException> source, boolean connecting) throws IOException {
        RingCheck known = checks;
        boolean marks = logging.logs(Target.SCHEMA);
        if (known != null && (connecting ? marks : !ringCheckDue)) {
            ringCheckDue = connecting;
            known.requireUsable(logging);
            known.announce(logging, source);
            return;
        }
        try (Connection connection = target.connectWithTimeout()) {
            RingCheck now = checksFor(connection);
            now.requireUsable(logging);
            now.announce(logging, source);
            now.refuseUnmarked(logging, marks ? List.of() : now.feeders(source), connection);
            checks = now;
            ringCheckDue = false;
        } catch (SQLException e) {
            if (!logging.unlogged().isEmpty()) {
                throw new IOException("what it logs cannot be judged without the target: " + TargetErrors.reason(e), e);
            }
        }
    }

    private RingCheck checksFor(Connection connection) throws SQLException {
        Map<String, String> server = Queries.globalVariables(connection, "server_uuid", "lower_case_table_names");
        return new RingCheck(
                options, server.getOrDefault("server_uuid", ""), !"0".equals(server.get("lower_case_table_names")));
    }

    /** For a SQL stage whose IO stage is another process, and so does not know the filters. */
    public void checkFetched(Path channelFolder) {
        SourceLogging logging = LoggingFile.read(channelFolder).orElse(null);
        if (logging == null) {
            return;
        }
        RingCheck known = checks;
        if (known == null) {
            try (Connection connection = target.connectWithTimeout()) {
                known = checksFor(connection);
                checks = known;
            } catch (SQLException e) {
                throw new StopException(
                                "The target at " + target + " cannot be asked: " + TargetErrors.reason(e) + ".",
                                "Check that it is running.")
                        .causedBy(e);
            }
        }
        known.coverage.require(logging);
    }
}
