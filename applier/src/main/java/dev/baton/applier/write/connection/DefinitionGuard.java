package dev.baton.applier.write.connection;

import dev.baton.applier.error.DefinitionChangedException;
import dev.baton.applier.mysql.target.TargetSession;
import dev.baton.applier.schema.Dependents;
import dev.baton.applier.schema.Fingerprints;
import dev.baton.applier.schema.ForeignKey;
import dev.baton.applier.schema.TableDefinition;
import dev.baton.filters.TableName;
import java.sql.SQLException;
import java.util.Collection;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;

/**
 * Keeps a transaction from resting on a definition that someone has changed since it was read. A transaction keeps a
 * metadata lock on each table that it has written, so what is true of the table before the commit was true for all those writes.
 */
final class DefinitionGuard {
    private final TargetSession session;
    private final boolean firesTriggers;
    private final Map<TableName, TableDefinition> written = new HashMap<>();
    private boolean restsOnForeignKeys;

    DefinitionGuard(TargetSession session, boolean firesTriggers) {
        this.session = session;
        this.firesTriggers = firesTriggers;
    }

    /** Returns whether it is the transaction's first write to the table. */
    boolean note(TableDefinition table) {
        return written.putIfAbsent(table.name(), table) == null;
    }

    void relyOnForeignKeys() {
        restsOnForeignKeys = true;
    }

    /** The session must be ready for baton's own statements. */
    void requireAllCurrent() throws SQLException {
        requireCurrent(
                written.values().stream().filter(TableDefinition::transactional).toList());
    }

    void requireCurrent(List<TableDefinition> tables) throws SQLException {
        if (tables.isEmpty()) {
            return;
        }
        session.set("time_zone", "'+00:00'");
        List<TableName> names = tables.stream().map(TableDefinition::name).toList();
        if (!Fingerprints.of(names, session::queryAll)
                        .equals(tables.stream()
                                .map(TableDefinition::fingerprint)
                                .toList())
                || (firesTriggers && Dependents.anyTriggerOn(names, session::queryAll))
                || (restsOnForeignKeys && !hasSameReferences(tables))) {
            throw new DefinitionChangedException("A table was altered meanwhile");
        }
    }

    private boolean hasSameReferences(Collection<TableDefinition> tables) throws SQLException {
        Set<TableName> names = new HashSet<>();
        // A delete is ordered less strictly if its cascade is known to end at the children.
        Set<TableName> childless = new HashSet<>();
        for (TableDefinition table : tables) {
            names.add(table.name());
            for (ForeignKey key : table.foreignKeys()) {
                if (key.cascadesDelete() && !key.childIsParent() && key.parent().equals(table.name())) {
                    childless.add(key.child());
                }
            }
        }
        names.addAll(childless);
        Map<TableName, Set<String>> current = Dependents.referencesTo(names, session::queryAll);
        return childless.stream().noneMatch(current::containsKey)
                && tables.stream()
                        .allMatch(table ->
                                table.relatives().references().equals(current.getOrDefault(table.name(), Set.of())));
    }

    /** For when the transaction has ended. */
    void clear() {
        written.clear();
        restsOnForeignKeys = false;
    }
}
