package dev.baton.copy.target;

import static java.util.Objects.requireNonNull;

import dev.baton.applier.error.StopException;
import dev.baton.applier.merge.Shards;
import dev.baton.applier.plan.rows.TablePlanning;
import dev.baton.applier.schema.TableDefinition;
import dev.baton.applier.write.ChannelTarget;
import dev.baton.copy.scan.LiveSource;
import dev.baton.filters.TableName;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;

/**
 * What a copy would create, leave out and refuse. It only reads, so {@code check} reports the verdict that {@code run}
 * acts on.
 */
public final class CopyPlan {
    /**
     * A base table of the source.
     *
     * @param hasRows false if its engine only shows those of other tables
     */
    public record Table(TableDefinition definition, boolean hasRows, boolean large) {}

    /** Those to create, as the target gets them. */
    final List<SchemaObject> objects = new ArrayList<>();

    /** The tables that the target has already. Their definitions, which may name ignored columns, stay off the record. */
    final List<SchemaObject> kept = new ArrayList<>();

    final List<TableCopy> copies = new ArrayList<>();
    final List<String> omissions = new ArrayList<>();
    private final ChannelTarget target;
    private final CopyScope scope;
    private final LiveSource source;

    public CopyPlan(ChannelTarget target, CopyScope scope, LiveSource source) {
        this.target = target;
        this.scope = scope;
        this.source = source;
    }

    public void add(List<SchemaObject> found, Map<TableName, Table> tables, Refusals refusals) throws SQLException {
        TablePlanning planning = new TablePlanning(target.options(), target.target(), target.charsets());
        List<TableDefinition> definitions =
                tables.values().stream().map(Table::definition).toList();
        refusals.collect(null, () -> new RowOwnership(target).refuseForeignRows(tables.keySet()));
        refusals.collect(null, () -> new Shards(target, planning).arrivals().requireAlike(definitions));
        CreateTableAdapter adapter = new CreateTableAdapter(scope, target.objects(), source, this::omit);
        for (SchemaObject object : found) {
            if (object.type() == SchemaObject.Type.TABLE) {
                refusals.collect(
                        object.name(), () -> addTable(object, requireNonNull(tables.get(object.name())), adapter));
            } else {
                refusals.collect(null, () -> addOther(object));
            }
        }
    }

    public void omit(String what) {
        omissions.add(what);
    }

    private void addTable(SchemaObject object, Table table, CreateTableAdapter adapter) throws SQLException {
        String indexes = "";
        if (target.objects().exists(scope.target(object.name()))) {
            kept.add(object);
        } else {
            CreateTableAdapter.Fitted fitted = adapter.fit(object, table.definition(), table.large());
            objects.add(fitted.object());
            indexes = fitted.indexes();
        }
        copies.add(TableCopy.of(
                object.name(), table.hasRows() ? TableCopy.State.COPYING : TableCopy.State.FOLLOWED, indexes));
    }

    private void addOther(SchemaObject object) {
        if (object.type() != SchemaObject.Type.TRIGGER || target.writesRowImages()) {
            objects.add(object);
        } else if (source.logsOnlyRows()) {
            omissions.add(object + ": the SQL writer would fire it again. The log carries its effects");
        } else {
            throw new StopException(
                    "The source logs statements, which need " + object + " on the target, and the SQL writer cannot"
                            + " write to a table that has one.",
                    "Grant baton's account REPLICATION_APPLIER on the target, or set binlog_format=ROW on the source.");
        }
    }
}
