package dev.baton.copy.target;

import static java.util.Objects.requireNonNull;

import dev.baton.applier.binlog.Cells;
import dev.baton.applier.binlog.RowKind;
import dev.baton.applier.binlog.TableMap;
import dev.baton.applier.error.ErrorNumber;
import dev.baton.applier.error.StopException;
import dev.baton.applier.plan.rows.RowConverter;
import dev.baton.applier.plan.rows.TablePlan;
import dev.baton.applier.plan.rows.TablePlanning;
import dev.baton.applier.plan.rules.TableFilter;
import dev.baton.applier.schema.ForeignKey;
import dev.baton.applier.schema.TableDefinition;
import dev.baton.applier.support.Printable;
import dev.baton.applier.write.ChannelTarget;
import dev.baton.applier.write.checkpoint.Checkpoint;
import dev.baton.copy.repair.ChunkRepair;
import dev.baton.copy.repair.RepairLog;
import dev.baton.copy.repair.RepairRequest;
import dev.baton.copy.scan.Chunker;
import dev.baton.copy.scan.ComparedColumns;
import dev.baton.copy.scan.InsertBatcher;
import dev.baton.copy.scan.KeyRange;
import dev.baton.copy.scan.LiveSource;
import dev.baton.copy.scan.RowMetadata;
import dev.baton.copy.scan.ScannedServer;
import dev.baton.copy.scan.TableScan;
import dev.baton.filters.TableName;
import java.io.IOException;
import java.sql.Connection;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Puts the tables of a repair on the copy's record, and removes those that must be made anew. */
public final class TableRepairs {
    private static final Logger LOG = LoggerFactory.getLogger(TableRepairs.class);

    private static final int DRY_RUN_CHUNK_ROWS = 50_000;
    private static final long UNKNOWN_ROWS = Long.MAX_VALUE;

    private final ChannelTarget target;
    private final LiveSource source;
    private final RepairLog log;
    private final TablePlanning planning;
    private final RowOwnership ownership;

    public TableRepairs(ChannelTarget target, LiveSource source, RepairLog log) {
        this.target = target;
        this.source = source;
        this.log = log;
        planning = target.newPlanning();
        ownership = new RowOwnership(target);
    }

    /**
     * From here on the log's changes to the tables are left out, until their chunks have been compared. Returns false if the
     * request cannot be met, for which the log has the reason.
     */
    public boolean start(RepairRequest request, Checkpoint owned) throws SQLException {
        CopyCommitter committer = new CopyCommitter(target, owned);
        CopyStore store = committer.store;
        store.createTables();
        Map<TableName, TableCopy.State> states = new LinkedHashMap<>();
        try {
            for (TableName table : sourceTables(request)) {
                TableName name = planning.filter().destinationOf(table);
                boolean exists = planning.catalog().find(name) != null;
                if (exists) {
                    ownership.requireOwnRowsKnown(table);
                } else if (target.objects().collationOf(name.database()) == null) {
                    states.put(new TableName(table.database(), ""), TableCopy.State.MISSING);
                }
                states.put(table, exists ? TableCopy.State.REPAIRING : TableCopy.State.MISSING);
            }
        } catch (StopException e) {
            if (e.getCause() != null) {
                throw e;
            }
            log.end(e.getMessage());
            return false;
        }
        boolean hasRules = store.rules() != null;
        committer.commit(() -> {
            if (!hasRules) {
                store.addRules(RuleHistory.of(target.options()), true);
            }
            for (Map.Entry<TableName, TableCopy.State> table : states.entrySet()) {
                store.put(TableCopy.of(table.getKey(), table.getValue(), ""));
            }
        });
        states.forEach((table, state) -> {
            if (state == TableCopy.State.MISSING && !table.table().isEmpty()) {
                log.noteCopiedAnew(planning.filter().destinationOf(table));
            }
        });
        LOG.info(
                "Channel {} repairs {}",
                target.options().channel(),
                Printable.of(states.keySet().toString()));
        return true;
    }

    /** Counts what a repair would change if it came now, and changes nothing. */
    public void dryRun(RepairRequest request) throws SQLException, IOException {
        try (ScannedServer server = new ScannedServer(target.target().address());
                Connection onTarget = server.connect();
                Connection onSource = source.server().connect()) {
            for (TableName name : sourceTables(request)) {
                TableDefinition table = requireNonNull(source.definition(name));
                TableName there = planning.filter().destinationOf(name);
                TableDefinition definition = planning.catalog().find(there);
                if (definition == null || (!ownership.isShared(name) && !fits(table, definition))) {
                    log.noteCopiedAnew(there);
                } else {
                    ownership.requireOwnRowsKnown(name);
                    compare(table, there, onSource, onTarget);
                }
            }
        }
    }

    private void compare(TableDefinition table, TableName there, Connection onSource, Connection onTarget)
            throws SQLException, IOException {
        TableScan scan = new TableScan(table);
        TablePlan plan = planning.plan(RowMetadata.FULL.logged(table), source.version(), there);
        ComparedColumns.Input input = ComparedColumns.Input.of(table, plan, planning.allowedLoss());
        RowConverter converter = new RowConverter(plan);
        boolean cuts = ChunkRepair.mayCut(input) && !Chunker.keyOf(table).isEmpty();
        KeyRange range = KeyRange.ALL;
        do {
            range = cuts ? new Chunker(table).next(onSource, range.to(), DRY_RUN_CHUNK_ROWS) : range;
            try (ChunkRepair repair = new ChunkRepair(input, cuts ? 0 : UNKNOWN_ROWS)) {
                InsertBatcher inserts = new InsertBatcher(converter, () -> 0, repair::add);
                scan.read(onSource, range, inserts::add);
                inserts.flush();
                log.count(there, repair.finish(onTarget, range, log, 0, run -> {}));
            }
        } while (!range.to().isEmpty());
    }

    private Set<TableName> sourceTables(RepairRequest request) throws SQLException {
        TableFilter filter = planning.filter();
        List<TableName> replicated = source.server().tables().stream()
                .filter(table -> !ScannedServer.SYSTEM_DATABASES.contains(table.database())
                        && filter.decide(table).applies())
                .toList();
        Set<TableName> found = new LinkedHashSet<>();
        for (TableName typed : request.tables()) {
            TableName name = filter.rules().fold(typed);
            List<TableName> named = replicated.stream()
                    .filter(table -> filter.rules().fold(table).equals(name)
                            || filter.destinationOf(table).equals(name))
                    .toList();
            found.addAll(named);
            if (named.isEmpty() && !request.ofStop()) {
                throw new StopException(
                        "The channel replicates no table " + Printable.of(typed.toString()) + " that the source has.",
                        "Check the name, the filters, and that the source's account has SELECT on it.");
            }
        }
        if (found.isEmpty()) {
            throw new StopException(
                    "The source no longer has the tables of the transaction at which the channel has stopped.",
                    "Discard it with baton skip.");
        }
        Set<TableName> related = new HashSet<>();
        for (TableName table : request.withRelatives() ? found : Set.<TableName>of()) {
            TableDefinition definition = planning.findTarget(table);
            for (ForeignKey key : definition == null ? List.<ForeignKey>of() : definition.foreignKeys()) {
                related.addAll(List.of(key.parent(), key.child()));
            }
        }
        replicated.stream()
                .filter(table -> related.contains(filter.destinationOf(table)))
                .forEach(found::add);
        return found;
    }

    /**
     * Drops those of the tables under repair that cannot take the source's rows, after keeping their own. Returns whether
     * there were any, which the next snapshot then creates.
     *
     * @param tables as the source has them at the checkpoint
     */
    public boolean dropIncompatible(CopyRecord copy, List<TableDefinition> tables) throws SQLException {
        boolean dropped = false;
        for (TableDefinition table : tables) {
            TableCopy record = copy.tables().get(table.name());
            TableDefinition there = planning.findTarget(table.name());
            if (record != null
                    && record.state() == TableCopy.State.REPAIRING
                    && !ownership.isShared(table.name())
                    && (there == null || !fits(table, there))) {
                LOG.warn(
                        "Channel {} copies {} anew, since its columns do not fit.",
                        target.options().channel(),
                        table.name());
                if (there != null) {
                    saveRows(there);
                }
                log.noteCopiedAnew(planning.filter().destinationOf(table.name()));
                copy.drop(table.name());
                dropped = true;
            }
        }
        return dropped;
    }

    private boolean fits(TableDefinition table, TableDefinition there) throws SQLException {
        TableMap map = RowMetadata.FULL.logged(table);
        List<StopException> leftOver = new ArrayList<>();
        try {
            planning.pair(map, source.version(), there, leftOver::add);
            planning.plan(map, source.version(), there.name());
        } catch (StopException e) {
            // No new table would help against other refusals, which the copy reports.
            return leftOver.isEmpty() && e.errorNumber() != ErrorNumber.CONVERSION_REFUSED;
        }
        return true;
    }

    private void saveRows(TableDefinition table) throws SQLException {
        long[] rows = {0};
        try (ScannedServer server = new ScannedServer(target.target().address());
                Connection scan = server.connect()) {
            Cells cells = new Cells(table.layout());
            new TableScan(table, column -> RepairLog.keeps(table, column)).read(scan, "TRUE", row -> {
                log.save(table, RowKind.DELETE, cells.load(row));
                rows[0]++;
            });
        }
        log.sync();
        log.count(table.name(), RepairLog.Counts.of(RowKind.DELETE, rows[0]));
    }
}
