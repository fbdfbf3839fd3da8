package dev.baton.copy.target;

import dev.baton.applier.plan.statements.ServerObjects;
import dev.baton.applier.plan.statements.TargetObject;
import dev.baton.filters.TableName;
import java.sql.SQLException;
import java.util.HashMap;
import java.util.List;
import java.util.Map;

/** Tells which of the source's objects the target has already. It lists a database's routines and events once. */
final class ExistingObjects {
    private final ServerObjects target;
    private final CopyScope scope;
    private final Map<String, List<TargetObject>> present = new HashMap<>();

    ExistingObjects(ServerObjects target, CopyScope scope) {
        this.target = target;
        this.scope = scope;
    }

    boolean has(SchemaObject object) throws SQLException {
        boolean routed = object.type() == SchemaObject.Type.TABLE || object.type() == SchemaObject.Type.VIEW;
        TableName name = routed
                ? scope.target(object.name())
                : new TableName(
                        scope.targetDatabase(object.name().database()),
                        object.name().table());
        return switch (object.type()) {
            case DATABASE -> target.collationOf(name.database()) != null;
            case SRS, TABLESPACE, DROPPED_DEFAULTS, COLLATION -> false;
            case TABLE, VIEW -> target.exists(name);
            case TRIGGER -> target.tableOfTrigger(name) != null;
            case FUNCTION, PROCEDURE, EVENT ->
                present.computeIfAbsent(name.database(), target::objectsOf)
                        .contains(new TargetObject(
                                TargetObject.Type.valueOf(object.type().name()), name.table()));
        };
    }
}
