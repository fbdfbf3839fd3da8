package dev.baton.applier.plan.masks;

import dev.baton.applier.binlog.TableMap;
import dev.baton.applier.error.StopException;
import dev.baton.applier.plan.rules.ColumnPatterns;
import dev.baton.applier.plan.rules.ColumnRule;
import dev.baton.applier.plan.rules.ColumnSelection;
import dev.baton.applier.plan.rules.RowAndColumnRules;
import dev.baton.applier.schema.ColumnDefinition;
import dev.baton.applier.schema.ForeignKey;
import dev.baton.applier.schema.TableDefinition;
import dev.baton.applier.schema.UniqueKey;
import dev.baton.applier.schema.types.Charsets;
import dev.baton.filters.TableName;
import org.jspecify.annotations.Nullable;

/** Fits the masks to a table, and refuses those that its keys, foreign keys and computed columns do not allow. */
public final class TableMasks {
    private static final String OR_DROP = ", or create the table on the target without that key.";

    private TableMasks() {}

    /**
     * The masks for a source's rows that go to this table, or null if there are none. Stops unless the table can store them.
     *
     * @param sources for each of the table's columns the source's that feeds it, or -1. This sets it to -1 for those that the
     *     table computes from hidden columns, which it then computes anew
     */
    public static @Nullable RowMasker plan(
            TableMap source,
            TableDefinition table,
            int[] sources,
            RowAndColumnRules rowAndColumnRules,
            Charsets charsets) {
        if (!rowAndColumnRules.hasColumnRules(source.name())) {
            return null;
        }
        ColumnSelection hidden = new ColumnSelection(source, rowAndColumnRules, table);
        for (int index = 0; index < sources.length; index++) {
            if (hidden.isRecomputed(table.columns().get(index))) {
                sources[index] = -1;
            }
        }
        requireNoRevealingDefault(source.name(), table, hidden);
        RowMasker masker = RowMasker.of(source, hidden, rowAndColumnRules.maskKey(), charsets);
        if (masker != null) {
            requireStorable(masker, table, sources);
        }
        return masker;
    }

    private static void requireStorable(RowMasker masker, TableDefinition table, int[] sources) {
        for (int index = 0; index < sources.length; index++) {
            ColumnMask mask = sources[index] < 0 ? null : masker.maskOf(sources[index]);
            ColumnDefinition column = table.columns().get(index);
            if (mask == null) {
                continue;
            } else if (column.isGenerated()) {
                throw mask.refusal(
                        "the target computes it from columns that are not hidden",
                        "Mask those instead, or make it an ordinary column on the target.");
            } else if (mask.rule() instanceof ColumnRule.Null && !column.nullable()) {
                throw mask.refusal("it is NOT NULL", "Mask it with a constant or a hash, or allow NULL on the target.");
            }
            for (UniqueKey key : table.uniqueKeys()) {
                if (key.columns().contains(index)) {
                    requireUnique(mask, key, key.prefixes().getOrDefault(index, Integer.MAX_VALUE));
                }
            }
        }
    }

    private static void requireUnique(ColumnMask mask, UniqueKey key, int prefix) {
        String subject = "it is in " + (key.isPrimary() ? "the primary key" : "the unique key " + key.name());
        if (mask.rule() instanceof ColumnRule.Constant) {
            throw mask.refusal(subject, "Mask it with a hash" + OR_DROP);
        } else if (mask.rule() instanceof ColumnRule.Hash) {
            ColumnDefinition column = mask.column();
            int length =
                    column.wire().type().isString() ? Math.min(prefix, TextHash.lengthIn(column)) : Integer.MAX_VALUE;
            if (length < TextHash.UNIQUE_LENGTH) {
                throw mask.refusal(
                        subject + ", and a hash of " + length + " characters is too short to stay unique",
                        "Give the key at least " + TextHash.UNIQUE_LENGTH + " characters of it on the source"
                                + OR_DROP);
            }
            requireExact(mask, subject);
        }
    }

    private static void requireExact(ColumnMask mask, String subject) {
        ColumnDefinition column = mask.column();
        if (!column.wire().type().isString() && !column.wire().type().isInteger()) {
            throw mask.refusal(
                    subject + ", and only the hashes of strings and integers stay unique",
                    "Keep it unmasked" + OR_DROP);
        } else if (!ComparableText.isExactFor(column.collation())) {
            throw mask.refusal(
                    subject + ", and baton cannot tell which values are equal in its collation "
                            + column.collation().name(),
                    "Give it a collation for no particular language on the source" + OR_DROP);
        }
    }

    /**
     * Stops unless the masks keep the key's two sides equal.
     *
     * @param child the source's table whose rows the key's child holds; likewise {@code parent}
     */
    public static void requireForeignKey(
            ForeignKey key, TableName child, TableName parent, RowAndColumnRules rowAndColumnRules) {
        for (int i = 0; i < key.childColumns().size(); i++) {
            String childColumn = key.childColumns().get(i);
            String parentColumn = key.parentColumns().get(i);
            ColumnRule from = rowAndColumnRules.ruleFor(child, childColumn);
            ColumnRule to = rowAndColumnRules.ruleFor(parent, parentColumn);
            // Without its parent's values, a child would miss the cascades that the source does not log.
            boolean holds = from instanceof ColumnRule.Null
                    ? !key.cascadesDelete()
                    : from.equals(to) && !(from instanceof ColumnRule.Constant);
            if (!holds && !from.isLeftOut() && !to.isLeftOut()) {
                throw new StopException(
                        "--mask-column would break the foreign key from " + child + "."
                                + childColumn + ", which " + describe(from) + ", to " + parent + "."
                                + parentColumn + ", which " + describe(to) + ".",
                        "Mask both columns with a hash" + OR_DROP);
            }
        }
    }

    private static String describe(ColumnRule rule) {
        return rule.hides() ? "is masked with " + rule : "is not masked";
    }

    /** Stops unless a hashed column of a foreign key gets the same hashes as the one that it refers to. */
    public static void requireSameHashes(
            ForeignKey key, TableDefinition child, TableDefinition parent, RowAndColumnRules rowAndColumnRules) {
        for (int i = 0; i < key.childColumns().size(); i++) {
            ColumnDefinition from =
                    child.columns().get(child.indexOf(key.childColumns().get(i)));
            ColumnDefinition to =
                    parent.columns().get(parent.indexOf(key.parentColumns().get(i)));
            if (rowAndColumnRules.ruleFor(child.name(), from.name()) instanceof ColumnRule.Hash
                    && rowAndColumnRules.ruleFor(parent.name(), to.name()) instanceof ColumnRule.Hash
                    && !ColumnMask.hashesAlike(from, to)) {
                throw new StopException(
                        "--mask-column would break the foreign key from " + child.name() + "." + from.name() + " to "
                                + parent.name() + "." + to.name() + ": " + from.sqlType() + " and " + to.sqlType()
                                + " get different hashes.",
                        "Give both the same type on the source" + OR_DROP);
            }
        }
    }

    /** Stops at a column that is kept, though its default copies from a hidden one. */
    public static void requireNoRevealingDefault(TableName source, TableDefinition table, ColumnSelection hidden) {
        for (ColumnDefinition column : table.columns()) {
            if (!column.isGenerated() && hidden.hidesAnyOf(column.uses()) && hidden.keeps(column.name())) {
                throw new StopException(
                        "Column " + column.name() + " of " + source
                                + " gets its default from a column that is masked or left out, so its values would reveal those.",
                        "Mask it too, or leave it out with --ignore-column="
                                + ColumnPatterns.typed(source, column.name()) + ".");
            }
        }
    }
}
