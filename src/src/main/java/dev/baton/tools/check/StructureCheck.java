package dev.baton.tools.check;

import dev.baton.applier.binlog.ColumnSet;
import dev.baton.applier.error.StopException;
import dev.baton.applier.mysql.Sql;
import dev.baton.applier.schema.Collation;
import dev.baton.applier.schema.ColumnDefinition;
import dev.baton.applier.schema.ForeignKey;
import dev.baton.applier.schema.TableDefinition;
import dev.baton.applier.schema.UniqueKey;
import dev.baton.applier.write.rows.sql.Triggers;
import dev.baton.channel.checks.Finding;
import dev.baton.channel.checks.Finding.Level;
import dev.baton.channel.checks.Finding.Topic;
import dev.baton.filters.TableName;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import java.util.function.IntUnaryOperator;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/** A table's keys, triggers and engine. */
final class StructureCheck {
    private final TableDefinition source;
    private final TableDefinition target;
    private final IntUnaryOperator placeOf;
    private final ColumnSet fedColumns;
    private final List<Finding> findings = new ArrayList<>();

    /** @param placeOf for a source's column the target's, or -1 */
    StructureCheck(TableDefinition source, TableDefinition target, IntUnaryOperator placeOf, ColumnSet fedColumns) {
        this.fedColumns = fedColumns;
        this.source = source;
        this.target = target;
        this.placeOf = placeOf;
    }

    /** @param fed the target's tables that the channel writes to; null if the first copy is to create this one */
    List<Finding> findings(boolean rowImages, @Nullable Set<TableName> fed) {
        checkLookup();
        if (!target.transactional()) {
            warn(
                    Topic.TABLE,
                    "It is not InnoDB on the target. After a crash, baton has to ask whether a change arrived.",
                    "On the target: ALTER TABLE " + Sql.name(target.name()) + " ENGINE = InnoDB;");
        }
        if (fed != null) {
            checkTriggers(rowImages);
            checkUniqueKeys();
            checkParents(fed);
        }
        return findings;
    }

    private void checkLookup() {
        if (fedColumns.isEmpty() || target.lookupKey(fedColumns) != null) {
            return;
        }
        UniqueKey sourceKey = source.lookupKey();
        warn(
                Topic.KEY,
                "The target's table has no primary key, or NOT NULL unique key, that the source's rows hold. Updates and"
                        + " deletes must scan for their rows.",
                sourceKey == null
                        ? "Add a primary key on the source, as with ALTER TABLE " + Sql.name(source.name())
                                + " ADD my_row_id BIGINT UNSIGNED AUTO_INCREMENT INVISIBLE PRIMARY KEY FIRST;"
                        : "On the target: ALTER TABLE " + Sql.name(target.name()) + " ADD UNIQUE KEY ("
                                + sourceKey.columns().stream()
                                        .map(column -> Sql.name(
                                                source.columns().get(column).name()))
                                        .collect(Collectors.joining(", "))
                                + "); with NOT NULL columns.");
    }

    private void checkTriggers(boolean rowImages) {
        if (target.hasTriggers() && rowImages) {
            warn(
                    Topic.TRIGGER,
                    "It has triggers on the target. As on a native replica, row changes do not fire them.",
                    "If the target needs their effects, put the triggers on the source, which logs what they change.");
        } else {
            try {
                Triggers.requireNone(target);
            } catch (StopException e) {
                findings.add(Finding.of(Level.PROBLEM, Topic.TRIGGER, e));
            }
        }
    }

    private void checkUniqueKeys() {
        for (UniqueKey key : target.uniqueKeys()) {
            boolean generated = key.columns().stream()
                    .anyMatch(column -> !fedColumns.contains(column)
                            && target.columns().get(column).filling() == ColumnDefinition.Filling.AUTO_INCREMENT);
            if (!generated
                    && !key.hasExpression()
                    && source.uniqueKeys().stream().noneMatch(own -> implies(own, key))) {
                warn(
                        Topic.KEY,
                        "The target's unique key " + key.name()
                                + " has other columns or collations than any of the source's,"
                                + " so rows that differ there may be duplicates here (error 1062).",
                        "Give both sides the same unique keys and collations.");
            }
        }
    }

    /** Whether rows that the source's key tells apart are surely apart under the target's. */
    private boolean implies(UniqueKey own, UniqueKey key) {
        return !own.hasExpression()
                && own.columns().stream().allMatch(column -> {
                    int place = placeOf.applyAsInt(column);
                    if (!key.columns().contains(place)) {
                        return false;
                    }
                    Collation here = target.columns().get(place).collation();
                    boolean exact = here.equals(Collation.BINARY) || here.name().endsWith("_bin");
                    return (exact
                                    || here.id()
                                            == source.columns()
                                                    .get(column)
                                                    .collation()
                                                    .id())
                            && key.prefixes().getOrDefault(place, Integer.MAX_VALUE)
                                    >= own.prefixes().getOrDefault(column, Integer.MAX_VALUE);
                });
    }

    private void checkParents(Set<TableName> fed) {
        for (ForeignKey key : target.foreignKeys()) {
            if (key.child().equals(target.name()) && !fed.contains(key.parent())) {
                warn(
                        Topic.KEY,
                        "On the target it refers to " + key.parent() + ", which this channel does not replicate. A row"
                                + " whose parent is missing stops it (error 1452).",
                        "Replicate that table too, or drop the foreign key on the target.");
            }
        }
    }

    private void warn(Topic topic, String message, String fix) {
        findings.add(Finding.warning(topic, message, fix));
    }
}
