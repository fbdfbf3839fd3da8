package dev.baton.applier.merge;

import static java.util.Objects.requireNonNull;

import dev.baton.applier.binlog.Event;
import dev.baton.applier.binlog.EventType;
import dev.baton.applier.binlog.GtidEvent;
import dev.baton.applier.binlog.RowKind;
import dev.baton.applier.binlog.RowsEvent;
import dev.baton.applier.binlog.TableMap;
import dev.baton.applier.error.RetryException;
import dev.baton.applier.error.StopException;
import dev.baton.applier.plan.rows.EventNarrower;
import dev.baton.applier.plan.rules.RowAndColumnRules;
import dev.baton.applier.plan.statements.Clause;
import dev.baton.applier.plan.statements.TableEffects;
import dev.baton.applier.schema.TableDefinition;
import dev.baton.applier.support.OwnerOnly;
import dev.baton.applier.support.Printable;
import dev.baton.applier.support.TempFolder;
import dev.baton.applier.write.AppliedCounts;
import dev.baton.applier.write.Committer;
import dev.baton.applier.write.InDoubtAnswer;
import dev.baton.applier.write.batch.Write;
import dev.baton.filters.TableName;
import java.io.Closeable;
import java.io.IOException;
import java.sql.SQLException;
import java.util.List;
import java.util.UUID;
import org.jspecify.annotations.Nullable;

/**
 * Decides whether the open transaction joins those that are deferred. It is applied until one of its rows has to wait;
 * then what it has done is undone, and all of it is deferred.
 */
final class TransactionDeferrer implements Closeable {
    private static final String IN_PART = "With --in-doubt=retry the rows that can be applied go ahead, and readers see"
            + " those transactions in part until the rest follows.";

    private final Shards shards;
    private final ShardRegistry registry;
    private final DeferredTransactions deferred;
    private final Committer committer;
    private final InDoubtAnswer answer;
    private final AppliedCounts appliedCounts;
    private final TempFolder folder;
    private @Nullable Event first;
    private @Nullable TransactionJournal journal;
    private DeferredStore.@Nullable Transaction deferral;
    private boolean ranStatement;

    TransactionDeferrer(
            Shards shards,
            DeferredTransactions deferred,
            Committer committer,
            InDoubtAnswer answer,
            AppliedCounts appliedCounts,
            TempFolder folder) {
        this.appliedCounts = appliedCounts;
        this.shards = shards;
        this.deferred = deferred;
        this.committer = committer;
        this.answer = answer;
        this.folder = folder;
        registry = shards.registry;
    }

    void startTransaction(Event event) throws IOException {
        close();
        first = event;
        deferral = null;
        ranStatement = false;
    }

    /** Whether rows have to go through {@link #takes} for now. */
    boolean isActive() {
        return !deferred.isEmpty();
    }

    /** Returns false if the rows are to be applied. */
    boolean takes(Event tableMap, RowsEvent rows, String zone) throws SQLException, IOException {
        TableName source = TableMap.parseName(tableMap);
        RowAndColumnRules rules = registry.filter.rowAndColumnRules();
        List<Event> left = rules.narrows(source)
                ? new EventNarrower(TableMap.parse(tableMap), null, rules, registry.channelTarget.charsets())
                        .narrow(rows)
                : List.of(rows.event());
        if (!deferred.holds(source)
                && (shards.inPart
                        || !deferred.affectedBy(writeOf(tableMap, rows.event())).transactional())) {
            return false;
        }
        for (Event part : left) {
            if (deferral == null && deferred.mustWait(writeOf(tableMap, part))) {
                defer();
            }
        }
        for (Event part : left) {
            TransactionJournal.Item item = new TransactionJournal.Item(zone, List.of(tableMap, part));
            if (deferral == null) {
                note(item);
            } else {
                hold(item);
            }
        }
        return deferral != null || deferred.holds(source);
    }

    /** Notes a SAVEPOINT or ROLLBACK TO that has been added to the transaction. */
    void noteSavepoint(String sql) throws IOException {
        if (isActive() && deferral == null && !shards.inPart) {
            note(new TransactionJournal.Item(sql, List.of()));
        }
    }

    private void note(TransactionJournal.Item item) throws IOException {
        journal = journal == null ? new TransactionJournal(OwnerOnly.file(folder.file("journal"))) : journal;
        journal.add(item);
    }

    private void defer() throws SQLException, IOException {
        if (ranStatement) {
            refuse("A transaction has both a statement-format change and rows that must be deferred");
        }
        Event start = requireNonNull(first);
        deferral = new DeferredStore.Transaction(
                UUID.randomUUID(),
                EventType.isGtid(start.type())
                        ? GtidEvent.parse(start).commitMicros() / 1000
                        : start.timestamp() * 1000);
        if (journal != null) {
            committer.rollBack();
            appliedCounts.startTransaction();
            journal.read(this::hold);
        }
    }

    private void hold(TransactionJournal.Item item) throws SQLException {
        if (item.events().isEmpty()) {
            committer.add(new Write.Own(item.text()));
        } else {
            Event tableMap = item.events().get(0);
            Event rows = item.events().get(1);
            deferred.hold(requireNonNull(deferral), writeOf(tableMap, rows), tableMap, rows, item.text());
        }
    }

    private AffectedTables.Write writeOf(Event tableMap, Event rows) {
        return write(TableMap.parseName(tableMap), RowsEvent.parse(rows).kind() == RowKind.INSERT);
    }

    private AffectedTables.Write write(TableName source, boolean onlyInserts) {
        return new AffectedTables.Write(registry.shard(source).table(), onlyInserts);
    }

    /** A statement cannot be deferred, so it may neither read nor change what waits. */
    void beforeDml(TableEffects effects) throws SQLException {
        if (!isActive()) {
            return;
        }
        ranStatement = true;
        boolean waits = deferral != null || anyMustWait(effects.sources());
        for (TableName source : effects.mentions()) {
            waits = waits || deferred.isBehind(registry.filter.destinationOf(source));
        }
        if (waits) {
            refuse("A statement-format change depends on transactions that are deferred");
        }
    }

    void beforeDdl(TableEffects effects) throws SQLException {
        if (isActive() && overtakesWrongly(effects)) {
            refuse("A statement must come after transactions that are deferred: " + Printable.of(effects.text()));
        }
    }

    private boolean overtakesWrongly(TableEffects effects) throws SQLException {
        return switch (effects.effect()) {
            case ALTER -> deferred.followers().contains(effects.sources().get(0)) && !keepsRowsReadable(effects);
            case DROP_DATABASE -> {
                String database =
                        registry.filter.rules().fold(effects.firstName().table());
                yield deferred.followers().stream()
                        .anyMatch(source -> source.database().equals(database));
            }
            case TRUNCATE, DROP, RENAME, PARTITION ->
                anyMustWait(effects.sources().stream()
                        .filter(source -> !deferred.holds(source))
                        .toList());
            default -> false;
        };
    }

    private boolean anyMustWait(List<TableName> sources) throws SQLException {
        for (TableName source : sources) {
            if (deferred.mustWait(write(source, false))) {
                return true;
            }
        }
        return false;
    }

    /** Whether rows from before the ALTER give the same result if they are applied after it. */
    private boolean keepsRowsReadable(TableEffects effects) throws SQLException {
        TableDefinition table = registry.definitionOf(effects.targets().get(0));
        if (table == null) {
            return true;
        }
        List<Clause> clauses = effects.clauses();
        List<TableChange.Timing> timings = registry.timingsOf(clauses, table, List.of());
        for (int i = 0; i < clauses.size(); i++) {
            Clause clause = clauses.get(i);
            boolean fills = AlterRecorder.adds(clause, spec -> spec.counts() || spec.computesDefault());
            if (fills || (timings.get(i) != TableChange.Timing.FIRST && clause.action() != Clause.Action.DROP_COLUMN)) {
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
        if (answer.saysRetry()) {
            shards.inPart = true;
            throw again();
        }
        for (ShardRecord feed : deferred.feeds()) {
            SharedTable table = registry.read(feed);
            StopException reason = shards.planner.reasonToHold(table);
            if (reason == null) {
                throw again();
            }
            if (!table.awaited().isEmpty()
                    && table.awaited().stream()
                            .noneMatch(other -> other.shard().channel().equals(registry.channel))) {
                throw reason.advising(IN_PART);
            }
        }
        throw new StopException(
                what + ". They wait for other shards to make the same changes as " + SharedTable.show(deferred.feeds())
                        + ", further on in this log.",
                "No order keeps every transaction whole. " + IN_PART);
    }

    /** Rows are released between transactions, so the open one starts again. */
    private static RetryException again() {
        return new RetryException("Rows that were deferred come first");
    }

    @Override
    public void close() throws IOException {
        if (journal != null) {
            journal.close();
            journal = null;
        }
    }
}
