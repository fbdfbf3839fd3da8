package dev.baton.applier.plan.rules;

import dev.baton.applier.binlog.ColumnSet;
import dev.baton.applier.binlog.TableMap;
import dev.baton.applier.schema.ColumnDefinition;
import dev.baton.applier.schema.TableDefinition;
import dev.baton.filters.Names;
import java.util.ArrayList;
import java.util.Collection;
import java.util.Collections;
import java.util.HashSet;
import java.util.List;
import java.util.Objects;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * The rule for each column of one table map. A generated column without a rule of its own is left out if it is computed
 * from a hidden one, since its values would reveal those.
 */
public final class ColumnSelection {
    private final List<ColumnRule> rules;
    private final Set<String> names = new HashSet<>();
    private final TableMap source;

    /** @param target tells of generated columns where the map does not; null if there is no such table yet */
    public ColumnSelection(TableMap source, RowAndColumnRules rowAndColumnRules, @Nullable TableDefinition target) {
        this.source = source;
        rowAndColumnRules.requireNames(source);
        rules = new ArrayList<>(Collections.nCopies(source.columns().size(), new ColumnRule.Kept()));
        boolean ruled = rowAndColumnRules.hasColumnRules(source.name());
        for (int i = 0; ruled && i < rules.size(); i++) {
            set(i, rowAndColumnRules.ruleFor(source.name(), nameOf(i)));
        }
        // One pass will do: of the generated columns, one can use only those before it.
        for (int i = 0; ruled && i < rules.size(); i++) {
            if (!rules.get(i).hides()
                    && (hidesAnyOf(source.columns().get(i).generatedFrom())
                            || isGeneratedFromHidden(target, nameOf(i)))) {
                set(i, new ColumnRule.LeftOut("a rule on a column that it is computed from"));
            }
        }
    }

    private boolean isGeneratedFromHidden(@Nullable TableDefinition table, String name) {
        return table != null
                && table.columns().stream()
                        .anyMatch(column -> column.name().equalsIgnoreCase(name) && isRecomputed(column));
    }

    /** Whether the target computes this column of its own from a hidden one. */
    public boolean isRecomputed(ColumnDefinition column) {
        return column.isGenerated() && hidesAnyOf(column.uses());
    }

    private void set(int column, ColumnRule rule) {
        rules.set(column, rule);
        if (rule.hides()) {
            names.add(Names.lower(nameOf(column)));
        }
    }

    private String nameOf(int column) {
        return Objects.requireNonNull(source.columns().get(column).name());
    }

    public ColumnRule ruleOf(int column) {
        return rules.get(column);
    }

    public boolean hidesAnyOf(Collection<String> columns) {
        return columns.stream().anyMatch(column -> names.contains(Names.lower(column)));
    }

    /** Whether the source has such a column, and the target gets its values. */
    public boolean keeps(String column) {
        return source.columns().stream().anyMatch(each -> column.equalsIgnoreCase(each.name()))
                && !hidesAnyOf(List.of(column));
    }

    public ColumnSet masked() {
        return ColumnSet.matching(rules.size(), column -> rules.get(column) instanceof ColumnRule.Masked);
    }

    /** Those that are not left out. */
    public ColumnSet replicated() {
        return ColumnSet.matching(rules.size(), column -> !rules.get(column).isLeftOut());
    }
}
