package dev.baton.applier.plan.rules;

import dev.baton.applier.binlog.Cells;
import dev.baton.applier.binlog.Row;
import dev.baton.applier.binlog.RowKind;
import dev.baton.applier.binlog.RowLayout;
import dev.baton.applier.binlog.TableMap;
import dev.baton.applier.error.StopException;
import dev.baton.applier.schema.ForeignKey;
import dev.baton.applier.schema.TableDefinition;
import dev.baton.applier.schema.types.ServerCharsets;
import dev.baton.filters.TableName;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** Applies the row rules of one table, in the source's terms. Thread-safe. */
public final class RowSelection {
    /**
     * Neighbouring changes of one kind.
     *
     * @param crossing whether they stand for updates that took a row into the condition or out of it
     * @param images for each row in turn its image before and its image after
     */
    public record Part(RowKind kind, boolean crossing, List<Row> images) {}

    private final TableName name;
    private final RowLayout layout;
    private final Set<RowKind> ignored;
    private final @Nullable RowPredicate test;

    /** @param target null if its foreign keys are not to be checked */
    public RowSelection(
            TableMap source, RowRules.OfTable rules, @Nullable TableDefinition target, ServerCharsets server) {
        name = source.name();
        layout = source.layout();
        ignored = rules.ignored();
        test = rules.conditions().isEmpty()
                ? null
                : new RowPredicate(source, new Condition.Junction(true, rules.conditions()), server);
        if (target != null && ignores(RowKind.DELETE)) {
            requireNoCascade(target);
        }
    }

    private void requireNoCascade(TableDefinition target) {
        for (ForeignKey key : target.foreignKeys()) {
            if (key.child().equals(target.name()) && key.cascadesDelete()) {
                throw new StopException(
                        "--ignore-events keeps deletes from " + name + ", but on the target a delete in " + key.parent()
                                + " would cascade to it.",
                        "Drop that foreign key of " + target.name() + " on the target.");
            }
        }
    }

    public boolean ignores(RowKind kind) {
        return ignored.contains(kind);
    }

    /** What is left of the changes, in their order. */
    public List<Part> select(RowKind kind, List<Row> images) {
        if (test == null) {
            return ignores(kind) ? List.of() : List.of(new Part(kind, false, images));
        }
        Cells cells = new Cells(layout);
        if (images.size() > 2) {
            test.prefetch(images, cells);
        }
        List<Part> parts = new ArrayList<>(1);
        for (int i = 0; i < images.size(); i += 2) {
            boolean was = kind != RowKind.INSERT && keeps(test, cells.load(images.get(i)));
            boolean is = kind != RowKind.DELETE && keeps(test, cells.load(images.get(i + 1)));
            RowKind result = was ? (is ? RowKind.UPDATE : RowKind.DELETE) : RowKind.INSERT;
            if ((was || is) && !ignores(result)) {
                if (parts.isEmpty() || parts.get(parts.size() - 1).kind != result) {
                    parts.add(new Part(result, result != kind, new ArrayList<>()));
                }
                List<Row> part = parts.get(parts.size() - 1).images;
                part.add(was ? images.get(i) : Row.NONE);
                part.add(is ? images.get(i + 1) : Row.NONE);
                if (!was && kind == RowKind.UPDATE) {
                    requireWhole(images.get(i + 1));
                }
            }
        }
        return parts;
    }

    private boolean keeps(RowPredicate condition, Cells image) {
        if (!image.row().columns().containsAll(condition.columns())) {
            throw partial("lacks a column that --keep-rows tests");
        }
        return condition.keeps(image);
    }

    private void requireWhole(Row image) {
        if (image.columns().size() < layout.size() || !image.jsonDiffs().isEmpty()) {
            throw partial("brings a row into the condition of --keep-rows, and does not hold the whole row");
        }
    }

    private StopException partial(String clause) {
        return new StopException(
                "A change to " + name + " " + clause + ".",
                "Run SET PERSIST binlog_row_image = FULL, binlog_row_value_options = '' on the source. Then skip this"
                        + " transaction and repair with baton verify, or start the channel anew.");
    }
}
