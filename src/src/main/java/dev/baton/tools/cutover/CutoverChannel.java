package dev.baton.tools.cutover;

import static java.util.Objects.requireNonNull;

import dev.baton.applier.binlog.Position;
import dev.baton.applier.error.ErrorNumber;
import dev.baton.applier.mysql.Queries;
import dev.baton.applier.mysql.driver.RawQuery;
import dev.baton.applier.mysql.target.Target;
import dev.baton.applier.plan.rows.TablePlanning;
import dev.baton.applier.plan.rules.TableFilter;
import dev.baton.applier.support.Clock;
import dev.baton.applier.write.checkpoint.Checkpoint;
import dev.baton.applier.write.checkpoint.CheckpointStore;
import dev.baton.applier.write.checkpoint.ControlRow;
import dev.baton.channel.ApplyPlan;
import dev.baton.channel.ChannelPlan;
import dev.baton.channel.ChannelRows;
import dev.baton.channel.control.ControlFile;
import dev.baton.channel.control.Controls;
import dev.baton.channel.control.CutoverRecord;
import dev.baton.channel.control.SharedControls;
import dev.baton.channel.control.Stage;
import dev.baton.channel.status.ChannelStatus;
import dev.baton.channel.status.StatusField;
import dev.baton.copy.scan.LiveSource;
import dev.baton.copy.scan.ScannedServer;
import dev.baton.copy.scan.SourcePosition;
import dev.baton.filters.TableName;
import dev.baton.io.source.LogEnd;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.SQLException;
import java.time.Duration;
import java.util.List;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** A channel that is to be cut over: its two servers, its rules, and how far the target has come. */
final class CutoverChannel implements AutoCloseable {
    /** A cached counter may be a day old. An empty sql_mode gives backticks, and lets any table be altered. */
    private static final String SESSION = "SET /*!80003 information_schema_stats_expiry = 0, */"
            + " /*!80017 print_identified_with_as_hex = ON, */"
            + " sql_mode = '', sql_quote_show_create = ON, lock_wait_timeout = ";

    private static final Set<Integer> DENIED =
            Set.of(ErrorNumber.DATABASE_ACCESS_DENIED, ErrorNumber.TABLE_ACCESS_DENIED, ErrorNumber.PRIVILEGE_NEEDED);

    final ChannelPlan plan;
    final ApplyPlan apply;
    final LiveSource source;
    final Target target;
    final TableFilter filter;
    final boolean allowsPrivilegedWrites;
    private final Duration lockWait;

    CutoverChannel(ChannelPlan plan, Duration lockWait, boolean allowsPrivilegedWrites) throws SQLException {
        this.plan = plan;
        this.allowsPrivilegedWrites = allowsPrivilegedWrites;
        this.lockWait = lockWait;
        apply = requireNonNull(plan.apply());
        source = new LiveSource(requireNonNull(plan.fetch()).source());
        try {
            target = new Target(apply.target(), null);
        } catch (SQLException | RuntimeException e) {
            source.close();
            throw e;
        }
        filter = TablePlanning.filterOf(apply.options(), target.facts().ignoresCase());
    }

    <T> T askSource(String action, LiveSource.Question<T> question) {
        return source.ask(action, connection -> question.ask(prepared(connection)));
    }

    <T> T askTarget(LiveSource.Question<T> question) throws SQLException {
        try (Connection connection = target.pool().getConnection()) {
            return question.ask(prepared(connection));
        }
    }

    void executeOnTarget(String sql) throws SQLException {
        askTarget(connection -> new RawQuery(connection).run(sql));
    }

    private Connection prepared(Connection connection) throws SQLException {
        Queries.execute(connection, SESSION + Math.max(1, lockWait.toSeconds()));
        return connection;
    }

    /** Lets only the lack of a privilege pass. */
    static void throwUnlessDenied(SQLException e) throws SQLException {
        if (!DENIED.contains(e.getErrorCode())) {
            throw e;
        }
    }

    boolean replicates(TableName table) {
        return !ScannedServer.SYSTEM_DATABASES.contains(table.database())
                && filter.decide(table).applies();
    }

    boolean replicatesDatabase(String database) {
        return !ScannedServer.SYSTEM_DATABASES.contains(database)
                && filter.decideDatabase(database).applies();
    }

    /** The source's tables that the filters pass. */
    List<TableName> tables() {
        return askSource("Listing the tables", ScannedServer::tables).stream()
                .filter(this::replicates)
                .toList();
    }

    /** What the target and the relay folder hold, together. It writes to neither. */
    Controls controls() throws SQLException, IOException {
        return new ControlFile(folder()).read().merge(controlsOnTarget(plan.name()));
    }

    /** Null unless the target has one on record. */
    @Nullable
    CutoverRecord cutover() throws SQLException, IOException {
        return controlsOnTarget(plan.name()).cutover();
    }

    /** Those of any channel to this target. */
    Controls controlsOnTarget(String channel) throws SQLException, IOException {
        try (Connection connection = target.pool().getConnection()) {
            return new SharedControls(connection, channel).read();
        }
    }

    /** Every baton of the channel then ends, and none starts. */
    void record(CutoverRecord cutover, Clock clock) throws SQLException, IOException {
        try (Connection connection = target.pool().getConnection()) {
            ControlRow row = row(connection);
            if (row.read() == null) {
                row.createTable();
            }
            Controls ended = new SharedControls(row)
                    .update(clock, now -> now.cutover() == null ? now.withCutover(cutover) : now);
            if (Files.isDirectory(folder())) {
                new ControlFile(folder()).merge(ended);
            }
        }
    }

    @Nullable
    Checkpoint checkpoint() throws SQLException {
        return new CheckpointStore(plan.name()).peek(target);
    }

    /** Whether a baton applies it, on any machine. */
    boolean isApplied() throws SQLException {
        return askTarget(connection -> row(connection).isChannelRun());
    }

    boolean runsInFolder(Stage stage) throws IOException {
        return stage.runsIn(folder());
    }

    /** Null unless its SQL stage runs in this relay folder, and to this target. */
    @Nullable
    ChannelStatus liveStatus(Clock clock) throws IOException {
        if (!runsInFolder(Stage.SQL)) {
            return null;
        }
        ChannelStatus status = ChannelStatus.read(requireNonNull(plan.relayDir()), plan.name(), clock);
        String written = status.fields().get(StatusField.TARGET_HOST) + ":"
                + status.fields().get(StatusField.TARGET_PORT);
        return written.equals(apply.target().host() + ":" + apply.target().port()) ? status : null;
    }

    boolean reaches(Position applied, SourcePosition end) {
        return source.ask("Reading the log", connection -> LogEnd.isReached(connection, applied, end.position()));
    }

    /** The checkpoint has passed these transactions, but the tables lack them. */
    boolean hasDeferred() throws SQLException {
        return askTarget(connection -> new ChannelRows(connection, plan.name()).count())
                .containsKey("held_rows");
    }

    private Path folder() {
        return requireNonNull(plan.relayDir()).resolve(plan.name());
    }

    private ControlRow row(Connection connection) {
        return new ControlRow(connection, plan.name());
    }

    @Override
    public void close() {
        try (source) {
            target.close();
        }
    }

    @Override
    public String toString() {
        return plan.name();
    }
}
