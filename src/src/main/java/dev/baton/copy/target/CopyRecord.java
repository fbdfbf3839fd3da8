package dev.baton.copy.target;

import static java.util.Objects.requireNonNull;

import dev.baton.applier.binlog.GtidSet;
import dev.baton.applier.binlog.Position;
import dev.baton.applier.error.StopException;
import dev.baton.applier.mysql.Sql;
import dev.baton.applier.mysql.SqlWork;
import dev.baton.applier.write.ChannelTarget;
import dev.baton.applier.write.checkpoint.Checkpoint;
import dev.baton.applier.write.connection.WriterConnection;
import dev.baton.filters.TableName;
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
import java.util.stream.Collectors;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** A channel's copy as the target has it on record, and the steps that change that record. For one thread. */
public final class CopyRecord {
    private static final Logger LOG = LoggerFactory.getLogger(CopyRecord.class);

    final ChannelTarget channelTarget;
    final Checkpoint owned;
    final CopyStore store;
    final CopyCommitter committer;
    final WriterConnection writer;
    private final NavigableMap<TableName, TableCopy> tables;
    private final Set<TableName> emptied = new HashSet<>();
    private CopyScope scope;

    /** @param owned the checkpoint as this process took it over */
    public CopyRecord(ChannelTarget channelTarget, Checkpoint owned, Comparator<TableName> nameOrder)
            throws SQLException {
        this.channelTarget = channelTarget;
        this.owned = owned;
        committer = new CopyCommitter(channelTarget, owned);
        store = committer.store;
        writer = committer.writer;
        tables = new TreeMap<>(nameOrder);
        store.createTables();
        // Waits for a chunk whose COMMIT is still on its way, from a connection that has been given up.
        checkpoint();
        reload();
        RuleHistory history = requireNonNull(store.rules());
        CopyRules rules = CopyRules.of(channelTarget.options());
        scope = CopyScope.of(channelTarget.options(), channelTarget.target(), history)
                .without(missing());
        if (scope.isSettled()) {
            settle(List.of(), List.of());
        } else if (!history.all().isEmpty()) {
            committer.commit(() -> store.setRules(history.plus(rules)));
        }
    }

    private Set<TableName> missing() {
        return tables.values().stream()
                .filter(table -> table.state() == TableCopy.State.MISSING)
                .map(TableCopy::name)
                .collect(Collectors.toSet());
    }

    /** Drops the target's table, so that the next snapshot creates and fills it. */
    void drop(TableName name) throws SQLException {
        runNonAtomic(
                () -> {
                    writer.session().set("foreign_key_checks", "0");
                    writer.session().execute("DROP TABLE IF EXISTS " + Sql.name(scope.target(name)));
                },
                () -> put(name, TableCopy.State.MISSING));
        scope = scope.without(missing());
    }

    /** Reads what other connections have finished. */
    public void reload() throws SQLException {
        tables.clear();
        store.tables().forEach(table -> tables.put(table.name(), table));
    }

    public CopyScope scope() {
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
        return store.isFirstDone();
    }

    public Position checkpoint() throws SQLException {
        return channelTarget.store().reread(writer, owned.epoch()).position();
    }

    /** Takes on the objects that the filters newly want, as they are at the checkpoint. */
    void settle(List<SchemaObject> objects, List<TableCopy> added) throws SQLException {
        RuleHistory now = RuleHistory.of(channelTarget.options());
        List<SchemaObject> all = new ArrayList<>(store.objects());
        all.addAll(objects);
        committer.commit(() -> {
            store.setRules(now);
            store.setObjects(all);
            for (TableCopy table : tables.values()) {
                if (!scope.wants(table.name()) || table.state() == TableCopy.State.MISSING) {
                    store.forget(table.name());
                }
            }
            for (TableCopy table : added) {
                store.put(table);
            }
            new RowOwnership(channelTarget)
                    .register(writer, added.stream().map(TableCopy::name).toList());
        });
        scope = CopyScope.of(channelTarget.options(), channelTarget.target(), now);
        reload();
    }

    /** Gives up what is finished of the tables, and readies the target's for DDL that the log may bring. */
    public void recopy(RecopyReason reason) throws SQLException {
        Set<TableName> begun = new TreeSet<>(tables.comparator());
        for (TableName name : reason.tables()) {
            TableCopy table = tables.get(name);
            if (table == null) {
                begun.add(name);
            } else if (table.isBegun()) {
                begun.add(name);
                LOG.warn(
                        "Channel {} will copy {} again: {}.",
                        channelTarget.options().channel(),
                        name,
                        reason.why());
            }
        }
        markForRecopy(begun);
        for (TableCopy table : List.copyOf(tables.values())) {
            if (table.state() == TableCopy.State.SPOILT && emptied.add(table.name())) {
                empty(table.name(), () -> {});
            }
            if (!table.indexes().isEmpty()
                    && (table.isComplete()
                            || table.state() == TableCopy.State.SPOILT
                            || reason.tables().contains(table.name()))) {
                committer.addIndexes(table, scope.target(table.name()));
                tables.put(table.name(), new TableCopy(table.name(), table.state(), "", table.chunks()));
            }
        }
    }

    void markForRecopy(Set<TableName> names) throws SQLException {
        emptied.removeAll(names);
        // A replica that is in use keeps its rows meanwhile.
        boolean repairs = tables.values().stream().anyMatch(table -> table.state() == TableCopy.State.REPAIRING);
        put(names, repairs ? TableCopy.State.REPAIRING : TableCopy.State.SPOILT);
    }

    /** Adds those that are not on record. */
    void noteFollowed(Set<TableName> names) throws SQLException {
        put(names.stream().filter(name -> !tables.containsKey(name)).toList(), TableCopy.State.FOLLOWED);
    }

    /** A table that the source no longer lists must have left the target too, by DDL in the log. */
    public void requireGone(TableName name) throws SQLException {
        if (!scope.isShard(name) && channelTarget.newPlanning().catalog().find(scope.target(name)) != null) {
            throw new StopException(
                    "The source no longer shows " + name
                            + ", which is yet to be copied, and its log has not dropped it.",
                    "Grant the source's account SELECT on it, or drop it on the target.");
        }
    }

    /** For those that turn out to have no rows to copy. */
    public void markFollowed(Collection<TableName> names) throws SQLException {
        put(names, TableCopy.State.FOLLOWED);
    }

    private void put(Collection<TableName> names, TableCopy.State state) throws SQLException {
        if (!names.isEmpty()) {
            committer.commit(() -> {
                for (TableName name : names) {
                    put(name, state);
                }
            });
        }
    }

    private void put(TableName name, TableCopy.State state) throws SQLException {
        TableCopy known = tables.get(name);
        TableCopy table =
                known == null ? TableCopy.of(name, state, "") : TableCopy.of(known.name(), state, known.indexes());
        store.put(table);
        tables.put(name, table);
    }

    /** Makes the table ready for chunks. */
    public TableCopy reopen(TableName name) throws SQLException {
        if (requireNonNull(tables.get(name)).state() == TableCopy.State.SPOILT) {
            emptied.remove(name);
            empty(name, () -> put(name, TableCopy.State.COPYING));
        }
        return requireNonNull(tables.get(name));
    }

    private void empty(TableName source, SqlWork record) throws SQLException {
        runNonAtomic(() -> new RowOwnership(channelTarget).removeRowsOf(writer, source), record);
    }

    /** Under the channel's lock, so that a process which takes over waits for it. */
    void runNonAtomic(SqlWork work, SqlWork record) throws SQLException {

        channelTarget.store().lock(writer, () -> false);
        try {
            committer.commitAfter(work, record);
        } finally {
            if (writer.tryRollback()) {
                channelTarget.store().unlock(writer);
            }
        }
    }

    /** Under {@code --preserve-gtids}, those that the checkpoint covers and the target has not logged. */
    public GtidSet lackingGtids() throws SQLException {
        return channelTarget.options().preserveGtids()
                ? checkpoint().gtids().minus(channelTarget.target().executedGtids())
                : GtidSet.EMPTY;
    }

    /** From here on the channel is like any other. */
    public void finish() throws SQLException {
        committer.commit(store::finish);
    }
}
