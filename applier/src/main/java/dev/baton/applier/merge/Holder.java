package dev.baton.applier.merge;

import static java.util.Objects.requireNonNull;

import dev.baton.applier.batch.Step;
import dev.baton.applier.binlog.Event;
import dev.baton.applier.binlog.EventType;
import dev.baton.applier.binlog.GtidEvent;
import dev.baton.applier.binlog.RowKind;
import dev.baton.applier.binlog.RowsEvent;
import dev.baton.applier.binlog.TableMap;
import dev.baton.applier.commit.Committer;
import dev.baton.applier.commit.Irreversibles;
import dev.baton.applier.commit.Ledger;
import dev.baton.applier.error.ErrorNumber;
import dev.baton.applier.error.StopException;
import dev.baton.applier.options.ApplierOptions;
import dev.baton.applier.plan.EventNarrower;
import dev.baton.applier.schema.TableDefinition;
import dev.baton.applier.statement.Clause;
import dev.baton.applier.statement.ColumnSpec;
import dev.baton.applier.statement.Gist;
import dev.baton.applier.text.Printable;
import dev.baton.filters.TableName;
import java.io.Closeable;
import java.io.IOException;
import java.sql.SQLException;
import java.util.List;
import java.util.UUID;
import org.jspecify.annotations.Nullable;

/**
 * Decides whether the open transaction joins those that are set aside. It is applied until one of its rows has to wait;
 * then what it has done is undone, and all of it is set aside.
 */
public final class Holder implements Closeable {
    private static final String WAY_ON = "With --in-doubt=retry the rows that can be applied go ahead, and readers see"
            + " those transactions in part until the rest follows.";

    private final Shards shards;
    private final Register register;
    private final HeldRows held;
    private final Committer committer;
    private final Irreversibles irreversibles;
    private final Ledger ledger;
    private final Journal.Place place;
    private @Nullable Event first;
    private @Nullable Journal journal;
    private HeldStore.@Nullable Transaction aside;
    private boolean ranStatement;

    Holder(
            Shards shards,
            HeldRows held,
            Committer committer,
            Irreversibles irreversibles,
            Ledger ledger,
            Journal.Place place) {
        this.ledger = ledger;
        this.shards = shards;
        this.held = held;
        this.committer = committer;
        this.irreversibles = irreversibles;
        this.place = place;
        register = shards.register;
    }

    public void startTransaction(Event event) throws IOException {
        close();
        first = event;
        aside = null;
        ranStatement = false;
    }

    /** Whether rows have to go through {@link #takes} for now. */
    public boolean isActive() {
        return !held.isEmpty();
    }

    /** Whether the table's rows cannot even be planned for now. */
    public boolean holds(TableName source) {
        return held.holds(source);
    }

    /** Returns false if the rows are to be applied. */
    public boolean takes(Event tableMap, RowsEvent rows, String zone) throws SQLException, IOException {
        TableName source = TableMap.parseName(tableMap);
        List<Event> left = register.filter.narrowings().narrows(source)
                ? new EventNarrower(
                                TableMap.parse(tableMap), register.filter.narrowings(), register.destination.charsets())
                        .narrow(rows)
                : List.of(rows.event());
        if (!holds(source)
                && (shards.inPart
                        || !held.footprint(writeOf(tableMap, rows.event())).transactional())) {
            return false;
        }
        for (Event part : left) {
            if (aside == null && held.mustWait(writeOf(tableMap, part))) {
                setAside();
            }
        }
        for (Event part : left) {
            Journal.Item item = new Journal.Item(zone, List.of(tableMap, part));
            if (aside == null) {
                note(item);
            } else {
                hold(item);
            }
        }
        return aside != null || holds(source);
    }

    /** Notes a SAVEPOINT or ROLLBACK TO that has been added to the transaction. */
    public void noteSavepoint(String sql) throws IOException {
        if (isActive() && aside == null && !shards.inPart) {
            note(new Journal.Item(sql, List.of()));
        }
    }

    private void note(Journal.Item item) throws IOException {
        journal = journal == null ? new Journal(place) : journal;
        journal.add(item);
    }

    private void setAside() throws SQLException, IOException {
        if (ranStatement) {
            refuse("A transaction has both a statement-format change and rows that must be set aside");
        }
        Event start = requireNonNull(first);
        aside = new HeldStore.Transaction(
                UUID.randomUUID(),
                EventType.isGtid(start.type())
                        ? GtidEvent.parse(start).commitMicros() / 1000
                        : start.timestamp() * 1000);
        if (journal != null) {
            committer.rollBack();
            ledger.startTransaction();
            journal.read(this::hold);
        }
    }

    private void hold(Journal.Item item) throws SQLException {
        if (item.events().isEmpty()) {
            committer.add(new Step.Own(item.text()));
        } else {
            Event tableMap = item.events().get(0);
            Event rows = item.events().get(1);
            held.hold(requireNonNull(aside), writeOf(tableMap, rows), tableMap, rows, item.text());
        }
    }

    private Footprint.Write writeOf(Event tableMap, Event rows) {
        return write(TableMap.parseName(tableMap), RowsEvent.parse(rows).kind() == RowKind.INSERT);
    }

    private Footprint.Write write(TableName source, boolean onlyInserts) {
        return new Footprint.Write(register.shard(source).table(), onlyInserts);
    }

    /** A statement cannot be set aside, so it may neither read nor change what waits. */
    void beforeDml(Gist gist) throws SQLException {
        if (!isActive()) {
            return;
        }
        ranStatement = true;
        boolean waits = aside != null;
        for (TableName source : gist.sources()) {
            waits = waits || held.mustWait(write(source, false));
        }
        for (TableName source : gist.mentions()) {
            waits = waits || held.isBehind(register.filter.destinationOf(source));
        }
        if (waits) {
            refuse("A statement-format change depends on transactions that are set aside");
        }
    }

    void beforeDdl(Gist gist) throws SQLException {
        if (isActive() && overtakesWrongly(gist)) {
            refuse("A statement must come after transactions that are set aside: " + Printable.of(gist.text()));
        }
    }

    private boolean overtakesWrongly(Gist gist) throws SQLException {
        switch (gist.effect()) {
            case ALTER -> {
                return held.followers().contains(gist.sources().get(0)) && !keepsRowsReadable(gist);
            }
            case DROP_DATABASE -> {
                String database = register.filter.rules().fold(gist.firstName().table());
                return held.followers().stream()
                        .anyMatch(source -> source.database().equals(database));
            }
            case TRUNCATE, DROP, RENAME, PARTITION -> {
                for (TableName source : gist.sources()) {
                    if (!holds(source) && held.mustWait(write(source, false))) {
                        return true;
                    }
                }
                return false;
            }
            default -> {
                return false;
            }
        }
    }

    /** Whether rows from before the ALTER give the same result if they are applied after it. */
    private boolean keepsRowsReadable(Gist gist) throws SQLException {
        TableDefinition table = register.definitionOf(gist.targets().get(0));
        if (table == null) {
            return true;
        }
        List<Clause> clauses = gist.clauses();
        List<Change.Timing> timings = Timings.of(
                clauses,
                ColumnSpec.allOf(
                        table.fingerprint(),
                        register.destination.target().facts().version()),
                List.of());
        for (int i = 0; i < clauses.size(); i++) {
            Clause clause = clauses.get(i);
            boolean fills = Alterations.adds(clause, spec -> spec.counts() || spec.computesDefault());
            if (fills || (timings.get(i) != Change.Timing.FIRST && clause.action() != Clause.Action.DROP_COLUMN)) {
                return false;
            }
        }
        return true;
    }

    /** Has the channel wait if other channels can end the wait, and else stop, unless the operator has answered. */
    private void refuse(String what) throws SQLException {
        if (shards.inPart) {
            return;
        }
        if (irreversibles.answer() == ApplierOptions.InDoubt.RETRY) {
            shards.inPart = true;
            throw again();
        }
        for (Feed feed : held.feeds()) {
            SharedTable table = register.read(feed);
            StopException reason = shards.planner.reasonToHold(table);
            if (reason == null) {
                throw again();
            }
            if (!table.awaited().isEmpty()
                    && table.awaited().stream()
                            .noneMatch(other -> other.shard().channel().equals(register.channel))) {
                throw reason.advising(WAY_ON);
            }
        }
        throw new StopException(
                what + ". They wait for other shards to make the same changes as " + SharedTable.show(held.feeds())
                        + ", further on in this log.",
                "No order keeps every transaction whole. " + WAY_ON);
    }

    /** Rows are released between transactions, so the open one starts again. */
    private static SQLException again() {
        return new SQLException("Rows that were set aside come first", "HY000", ErrorNumber.DEFINITION_CHANGED);
    }

    @Override
    public void close() throws IOException {
        if (journal != null) {
            journal.close();
            journal = null;
        }
    }
}
