package dev.baton.applier.plan.statements;

import dev.baton.applier.schema.types.BuiltInCharsets;
import dev.baton.filters.TableName;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Stands in for a target where statements are only read or explained: it is recent, and holds nothing. */
public enum NoTarget implements TargetObjects {
    INSTANCE;

    private static final int VERSION = 90700;

    @Override
    public @Nullable TableName tableOfTrigger(TableName trigger) {
        return null;
    }

    @Override
    public List<TargetObject> objectsOf(String database) {
        return List.of();
    }

    @Override
    public String charsetOf(int collationId) {
        return BuiltInCharsets.INSTANCE.collation(collationId).charset();
    }

    @Override
    public int version() {
        return VERSION;
    }
}
