package dev.baton.tools.verify;

import static java.util.Objects.requireNonNull;

import dev.baton.applier.binlog.GtidSet;
import dev.baton.applier.binlog.Position;
import dev.baton.applier.engine.pace.ApplyControls;
import dev.baton.applier.error.ErrorNumber;
import dev.baton.applier.merge.ShardRecord;
import dev.baton.applier.merge.ShardStore;
import dev.baton.applier.mysql.Sql;
import dev.baton.applier.mysql.driver.RawQuery;
import dev.baton.applier.mysql.target.Target;
import dev.baton.applier.mysql.target.TargetErrors;
import dev.baton.applier.plan.Sink;
import dev.baton.applier.plan.options.ApplierOptions;
import dev.baton.applier.plan.rows.TablePlanning;
import dev.baton.applier.schema.types.ServerCharsets;
import dev.baton.applier.support.Clock;
import dev.baton.applier.write.checkpoint.Checkpoint;
import dev.baton.applier.write.checkpoint.CheckpointStore;
import dev.baton.applier.write.checkpoint.MaskKeyRecord;
import dev.baton.channel.catalog.RelayCatalog;
import dev.baton.copy.scan.HiddenTables;
import dev.baton.copy.target.CopyNeeds;
import dev.baton.filters.TableName;
import dev.baton.io.relay.RelayLog;
import dev.baton.io.source.LogEnd;
import dev.baton.tools.dryrun.DryRun;
import dev.baton.tools.dryrun.DryRunResult;
import java.io.IOException;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.function.Predicate;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/** A source, the rules under which it is replicated, and how far the target has followed it. */
final class VerifiedChannel {
    /** A checkpoint, whose channel may have another name than verify was given. */
    private record Stored(String channel, Position position) {}

    /** Null unless the channel's relay log is at hand. */
    final @Nullable Path relayDir;

    final String name;
    final ComparedServer source;
    final TablePlanning planning;

    private final ApplierOptions options;
    private final Target target;

    VerifiedChannel(
            ApplierOptions options,
            @Nullable Path relayDir,
            ComparedServer source,
            Target target,
            ServerCharsets charsets) {
        name = options.channel();
        this.options = options;
        this.relayDir = relayDir;
        this.source = source;
        this.target = target;
        planning = new TablePlanning(options, target, charsets);
    }

    /** Gives the sink the steps of all that the relay log holds beyond the checkpoint. Returns whether that worked. */
    boolean plan(RelayLog relay, Sink sink, Clock clock) throws IOException {
        DryRunResult result = DryRun.of(
                target.address(),
                options,
                ApplyControls.NONE,
                relay.readerUntilNow(),
                new RelayCatalog(relay, clock),
                sink,
                clock);
        return result.error() == null;
    }

    /** The source's tables, and those that the channel feeds though this account may not see them. */
    List<TableName> tables() throws SQLException {
        List<TableName> tables = new ArrayList<>(source.server.tables());
        Set<TableName> seen =
                tables.stream().map(planning.filter().rules()::fold).collect(Collectors.toSet());
        String recorded = nameOnTarget();
        try (Connection connection = target.pool().getConnection()) {
            for (ShardRecord shard : ShardStore.of(connection, recorded)) {
                TableName table = shard.shard().table();
                if (shard.state() != ShardRecord.State.GONE && seen.add(table) && isDenied(table)) {
                    tables.add(table);
                }
            }
        }
        return tables;
    }

    private boolean isDenied(TableName table) throws SQLException {
        try {
            new RawQuery(source.connection()).run("SELECT 1 FROM " + Sql.name(table) + " LIMIT 0");
            return false;
        } catch (SQLException e) {
            if (TargetErrors.isConnectionLoss(e)) {
                throw e;
            }
            return e.getErrorCode() == ErrorNumber.TABLE_ACCESS_DENIED;
        }
    }

    /** Where the filters may pass tables that the account cannot see. */
    List<TableName> hiddenTables() throws SQLException {
        try (Connection connection = source.server.pool().getConnection()) {
            return HiddenTables.of(
                    connection,
                    options.filters(),
                    table -> planning.filter().decide(table).applies());
        }
    }

    void forgetDefinitions() {
        source.server.forgetDefinitions();
        planning.catalog().clear();
    }

    /** The end of the source's log, which covers all that has been read from its tables so far. */
    Position end() throws SQLException {
        List<? extends ResultSet> results = new RawQuery(source.connection())
                .run(LogEnd.query(source.server.version()) + "; SELECT @@gtid_mode = 'ON'");

        boolean hasGtids = results.get(1).next() && results.get(1).getBoolean(1);
        return Objects.requireNonNullElse(LogEnd.read(results.get(0), hasGtids), Position.UNKNOWN);
    }

    /**
     * How far the target has come: by this source's checkpoint, or else by the GTIDs that a native replica keeps. Null if
     * nothing shows that it follows the source, so that there is no lag to wait for.
     */
    @Nullable
    Position applied(Position end) throws SQLException {
        Stored stored = checkpoint();
        if (stored != null) {
            return stored.position;
        }
        GtidSet executed = target.executedGtids();
        return executed.overlaps(end.gtids()) ? new Position(executed, "", 0) : null;
    }

    /** Under another key every hashed row would seem to differ. */
    void requireMaskKey() throws SQLException {
        MaskKeyRecord.require(target, nameOnTarget(), options.columnRules());
    }

    /** Which of the source's tables the channel is still copying. */
    Predicate<TableName> unfinished() throws SQLException {
        return CopyNeeds.unfinished(nameOnTarget(), options, target);
    }

    private String nameOnTarget() throws SQLException {
        Stored stored = checkpoint();
        return stored == null ? name : stored.channel;
    }

    /** The source's UUID decides before the channel's name. A file and offset count only in that source's own log. */
    private @Nullable Stored checkpoint() throws SQLException {
        String uuid = source.server.uuid();
        Map<String, Checkpoint> all = CheckpointStore.peekAll(target);
        String channel = all.keySet().stream()
                .filter(each -> requireNonNull(all.get(each)).source().uuid().equals(uuid))
                .max(Comparator.comparing(name::equals))
                .orElse(name);
        Checkpoint found = all.get(channel);
        if (found == null) {
            return null;
        }
        Position at = found.position();
        boolean ownLog = List.of(uuid, "").contains(found.source().uuid());
        return new Stored(channel, ownLog ? at : new Position(at.gtids(), "", at.offset()));
    }

    boolean covers(Position applied, Position end) throws SQLException {
        return LogEnd.isReached(source.connection(), applied, end);
    }
}
