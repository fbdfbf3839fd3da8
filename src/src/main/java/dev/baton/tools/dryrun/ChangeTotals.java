package dev.baton.tools.dryrun;

import dev.baton.applier.binlog.Event;
import dev.baton.applier.binlog.RowKind;
import dev.baton.applier.plan.rows.MappedTable;
import java.util.Comparator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;

/** Sums up changes, in the order of their first appearance. */
final class ChangeTotals {
    private static final int MAX_STATEMENTS_NAMED = 10_000;

    private record Key(ChangeOutcome outcome, String subject, String reason) {}

    private final Map<Key, ChangeGroup> changes = new LinkedHashMap<>();

    void addRows(ChangeOutcome outcome, MappedTable table, String reason, RowKind kind, long count, Event event) {
        boolean moves = table.verdict().applies() && !table.target().equals(table.source());
        add(new ChangeGroup(
                outcome,
                table.source().toString(),
                moves ? table.target() : null,
                reason,
                kind == RowKind.INSERT ? count : 0,
                kind == RowKind.UPDATE ? count : 0,
                kind == RowKind.DELETE ? count : 0,
                0,
                event.location()));
    }

    /** For a statement, or any other event that is no row change. */
    void addStatement(ChangeOutcome outcome, String subject, String reason, Event event) {
        add(new ChangeGroup(outcome, subject, null, reason, 0, 0, 0, 1, event.location()));
    }

    void addAll(ChangeTotals other) {
        other.changes.values().forEach(this::add);
    }

    private void add(ChangeGroup more) {
        Key key = new Key(more.verdict(), more.subject(), more.reason());
        if (more.statements() > 0 && changes.size() >= MAX_STATEMENTS_NAMED && !changes.containsKey(key)) {
            key = new Key(more.verdict(), "(further statements)", "");
            changes.putIfAbsent(
                    key, new ChangeGroup(key.outcome, key.subject, null, more.reason(), 0, 0, 0, 0, more.first()));
        }
        changes.merge(key, more, ChangeGroup::plus);
    }

    ChangeOutcome outcome() {
        return changes.keySet().stream()
                .map(Key::outcome)
                .max(Comparator.naturalOrder())
                .orElse(ChangeOutcome.FILTERED);
    }

    List<ChangeGroup> changes() {
        return List.copyOf(changes.values());
    }
}
