package dev.baton.applier.preview;

import dev.baton.applier.binlog.Event;
import dev.baton.applier.binlog.RowKind;
import dev.baton.applier.plan.MappedTable;
import java.util.Comparator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;

/** Sums up changes, in the order of their first appearance. */
final class Tally {
    private static final int MAX_STATEMENTS_NAMED = 10_000;

    private record Key(Fate fate, String subject, String reason) {}

    private final Map<Key, Changes> changes = new LinkedHashMap<>();

    void addRows(Fate fate, MappedTable table, String reason, RowKind kind, long count, Event event) {
        boolean moves = table.verdict().applies() && !table.target().equals(table.source());
        add(new Changes(
                fate,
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
    void addStatement(Fate fate, String subject, String reason, Event event) {
        add(new Changes(fate, subject, null, reason, 0, 0, 0, 1, event.location()));
    }

    void addAll(Tally other) {
        other.changes.values().forEach(this::add);
    }

    private void add(Changes more) {
        Key key = new Key(more.verdict(), more.subject(), more.reason());
        if (more.statements() > 0 && changes.size() >= MAX_STATEMENTS_NAMED && !changes.containsKey(key)) {
            key = new Key(more.verdict(), "(further statements)", "");
            changes.putIfAbsent(key, new Changes(key.fate, key.subject, null, more.reason(), 0, 0, 0, 0, more.first()));
        }
        changes.merge(key, more, Changes::plus);
    }

    Fate fate() {
        return changes.keySet().stream()
                .map(Key::fate)
                .max(Comparator.naturalOrder())
                .orElse(Fate.FILTERED);
    }

    List<Changes> changes() {
        return List.copyOf(changes.values());
    }
}
