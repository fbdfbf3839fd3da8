package dev.baton.applier.copy;

import static java.util.Objects.requireNonNull;

import dev.baton.applier.binlog.EventLog;
import dev.baton.applier.binlog.GtidSet;
import dev.baton.applier.binlog.Position;
import dev.baton.applier.checkpoint.Checkpoint;
import dev.baton.applier.commit.Destination;
import dev.baton.applier.error.StopException;
import dev.baton.applier.lane.Lane;
import dev.baton.applier.plan.TablePlanning;
import dev.baton.applier.select.RowRules;
import dev.baton.filters.TableName;
import java.io.IOException;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.Collection;
import java.util.Comparator;
import java.util.HashSet;
import java.util.List;
import java.util.NavigableMap;
import java.util.Set;
import java.util.TreeMap;
import java.util.TreeSet;
import java.util.function.Supplier;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** A channel's copy as the target has it on record, and the steps that change that record. For one thread. */
public final class CopyRecord {
    private static final Logger LOG = LoggerFactory.getLogger(CopyRecord.class);

    private final Destination destination;
    private final Checkpoint owned;
    private final CopyStore store;
    private final Fence fence;
    private final NavigableMap<TableName, TableCopy> tables;
    private final Set<TableName> emptied = new HashSet<>();
    private Scope scope;

    /** @param owned the checkpoint as this process took it over */
    public CopyRecord(Destination destination, Checkpoint owned, Comparator<TableName> nameOrder) throws SQLException {
        this.destination = destination;
        this.owned = owned;
        store = new CopyStore(destination.options().channel());
        fence = new Fence(destination.options().channel(), owned, 0);
        tables = new TreeMap<>(nameOrder);
        store.createTables(lane());
        // Waits for a chunk whose COMMIT is still on its way, from a connection that has been given up.
        checkpoint();
        reload();
        RuleHistory history = requireNonNull(store.rules(lane()));
        Rules rules = Rules.of(destination.options());
        scope = Scope.of(destination.options(), destination.target(), history);
        if (history.covers(rules)) {
            settle(List.of(), List.of());
        } else if (!history.all().isEmpty()) {
            fence.commit(lane(), lane -> store.setRules(lane, history.plus(rules)));
        }
    }

    /** Reads what other connections have finished. */
    public void reload() throws SQLException {
        tables.clear();
        store.tables(lane()).forEach(table -> tables.put(table.name(), table));
    }

    public Scope scope() {
        return scope;
    }

    public NavigableMap<TableName, TableCopy> tables() {
        return tables;
    }

    public List<TableCopy> incomplete() {
        return tables.values().stream()
                .filter(table -> !table.isComplete() && scope.wants(table.name()) && !scope.isNew(table.name()))
                .toList();
    }

    /** Whether the channel has been a whole replica before. */
    public boolean isWidening() throws SQLException {
        return store.isFirstDone(lane());
    }

    /** One that starts at the checkpoint. */
    public Scout newScout(EventLog log, Supplier<Position> received) throws SQLException, IOException {
        return new Scout(log, received, checkpoint(), destination.objects());
    }

    public Position checkpoint() throws SQLException {
        return destination.store().reread(lane(), owned.epoch()).position();
    }

    /** Takes on the objects that the filters newly want, as they are at the checkpoint. */
    void settle(List<SchemaObject> objects, List<TableCopy> added) throws SQLException {
        RuleHistory now = RuleHistory.of(destination.options());
        List<SchemaObject> all = new ArrayList<>(store.objects(lane()));
        all.addAll(objects);
        fence.commit(lane(), lane -> {
            store.setRules(lane, now);
            store.setObjects(lane, all);
            for (TableCopy table : tables.values()) {
                if (!scope.wants(table.name())) {
                    store.forget(lane, table.name());
                }
            }
            for (TableCopy table : added) {
                store.put(lane, table);
            }
            new Tenancy(destination)
                    .register(lane, added.stream().map(TableCopy::name).toList());
        });
        scope = Scope.of(destination.options(), destination.target(), now);
        reload();
    }

    /** Replaces those that have yet to be created. */
    void setObjects(List<SchemaObject> objects) throws SQLException {
        fence.commit(lane(), lane -> store.setObjects(lane, objects));
    }

    /** Gives up what is finished of the tables, and readies the target's for DDL that the log may bring. */
    public void spoil(Spoilage spoilage) throws SQLException {
        Set<TableName> begun = new TreeSet<>(tables.comparator());
        for (TableName name : spoilage.tables()) {
            TableCopy table = tables.get(name);
            if (table == null || table.isBegun()) {
                begun.add(name);
            }
            if (table != null && table.isBegun()) {
                LOG.warn(
                        "Channel {} will copy {} again: {}.",
                        destination.options().channel(),
                        name,
                        spoilage.why());
            }
        }
        distrust(begun);
        for (TableCopy table : List.copyOf(tables.values())) {
            if (table.state() == TableCopy.State.SPOILT && emptied.add(table.name())) {
                empty(table.name(), lane -> {});
            }
            if (!table.indexes().isEmpty()
                    && (table.isComplete() || spoilage.tables().contains(table.name()))) {
                LaterIndexes.add(fence, lane(), store, table, scope.target(table.name()));
                tables.put(table.name(), new TableCopy(table.name(), table.state(), "", table.chunks()));
            }
        }
    }

    void distrust(Set<TableName> names) throws SQLException {
        emptied.removeAll(names);
        put(names, TableCopy.State.SPOILT);
    }

    /** Adds those that are not on record. */
    void noteFollowed(Set<TableName> names) throws SQLException {
        put(names.stream().filter(name -> !tables.containsKey(name)).toList(), TableCopy.State.FOLLOWED);
    }

    /** A table that the source no longer lists must have left the target too, by DDL in the log. */
    public void requireGone(TableName name) throws SQLException {
        if (!scope.isShard(name) && newPlanning().catalog().find(scope.target(name)) != null) {
            throw new StopException(
                    "The source no longer shows " + name
                            + ", which is yet to be copied, and its log has not dropped it.",
                    "Grant the source's account SELECT on it, or drop it on the target.");
        }
    }

    /** For those that turn out to have no rows to copy. */
    public void dismiss(Collection<TableName> names) throws SQLException {
        put(names, TableCopy.State.FOLLOWED);
    }

    private void put(Collection<TableName> names, TableCopy.State state) throws SQLException {
        if (!names.isEmpty()) {
            fence.commit(lane(), lane -> {
                for (TableName name : names) {
                    put(lane, name, state);
                }
            });
        }
    }

    private void put(Lane lane, TableName name, TableCopy.State state) throws SQLException {
        TableCopy known = tables.get(name);
        TableCopy table =
                known == null ? TableCopy.of(name, state, "") : TableCopy.of(known.name(), state, known.indexes());
        store.put(lane, table);
        tables.put(name, table);
    }

    /** Makes the table ready for chunks. */
    public TableCopy reopen(TableName name) throws SQLException {
        if (requireNonNull(tables.get(name)).state() == TableCopy.State.SPOILT) {
            emptied.remove(name);
            empty(name, lane -> put(lane, name, TableCopy.State.COPYING));
        }
        return requireNonNull(tables.get(name));
    }

    private void empty(TableName source, Fence.Work record) throws SQLException {
        irreversibly(lane -> new Tenancy(destination).removeRowsOf(lane, source), record);
    }

    /** Under the channel's lock, so that a process which takes over waits for it. */
    void irreversibly(Fence.Work work, Fence.Work record) throws SQLException {
        Lane lane = lane();
        destination.store().lock(lane, () -> false);
        try {
            fence.commitAfter(lane, work, record);
        } finally {
            if (lane.tryRollback()) {
                destination.store().unlock(lane);
            }
        }
    }

    /** Under {@code --preserve-gtids}, those that the checkpoint covers and the target has not logged. */
    public GtidSet lackingGtids() throws SQLException {
        return destination.options().preserveGtids()
                ? checkpoint().gtids().minus(destination.target().executedGtids())
                : GtidSet.EMPTY;
    }

    /** From here on the channel is like any other. */
    public void finish() throws SQLException {
        fence.commit(lane(), store::finish);
    }

    /** @param number from 1, and another for each that is open */
    public ChunkWriter newWriter(int number, SourceTables source) throws SQLException {
        return new ChunkWriter(destination, new Fence(destination.options().channel(), owned, number), store, source);
    }

    Destination destination() {
        return destination;
    }

    CopyStore store() {
        return store;
    }

    TablePlanning newPlanning() {
        return new TablePlanning(destination.options(), destination.target(), destination.charsets());
    }

    RowRules.OfTable rowRules(TableName table) {
        return scope.narrowings().rowsOf(table);
    }

    Lane lane() throws SQLException {
        return destination.lanes().main();
    }
}
