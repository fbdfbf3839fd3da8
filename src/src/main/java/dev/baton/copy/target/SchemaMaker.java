package dev.baton.copy.target;

import static java.util.Objects.requireNonNull;

import dev.baton.applier.binlog.QueryEvent;
import dev.baton.applier.error.StopException;
import dev.baton.applier.merge.CopiedShards;
import dev.baton.applier.merge.Shards;
import dev.baton.applier.mysql.Queries;
import dev.baton.applier.mysql.target.TargetErrors;
import dev.baton.applier.plan.statements.StatementPlan;
import dev.baton.applier.plan.statements.StatementPlanner;
import dev.baton.applier.plan.statements.TargetObject;
import dev.baton.applier.plan.types.Semantics;
import dev.baton.applier.schema.TableDefinition;
import dev.baton.applier.write.ChannelTarget;
import dev.baton.applier.write.batch.Write;
import dev.baton.applier.write.connection.WriterConnection;
import dev.baton.filters.TableName;
import java.sql.Connection;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Consumer;
import java.util.stream.Collectors;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Creates the source's objects on the target, by the way that a logged CREATE takes. */
public final class SchemaMaker {
    private static final Logger LOG = LoggerFactory.getLogger(SchemaMaker.class);

    private static final String KEPT = "The target has {} already, and keeps it as it is.";

    /** An unknown database, column, table or function, or a view that has one. */
    private static final Set<Integer> SOMETHING_MISSING = Set.of(1049, 1054, 1146, 1305, 1356);

    /** A database, table, routine, trigger or event of that name. Another channel may have been quicker. */
    private static final Set<Integer> THERE_ALREADY = Set.of(1007, 1050, 1304, 1359, 1537);

    /**
     * A base table of the source.
     *
     * @param hasRows false if its engine only shows those of other tables
     */
    public record Table(TableDefinition definition, boolean hasRows, boolean large) {}

    private final CopyRecord copy;
    private final ChannelTarget channelTarget;
    private final CopiedShards arrivals;
    private final SourceTables source;
    private final Consumer<String> onOmission;
    private final Map<String, List<TargetObject>> present = new HashMap<>();

    /** @param onOmission is told of each object that is left out though no filter names it, and why */
    public SchemaMaker(CopyRecord copy, SourceTables source, Consumer<String> onOmission) {
        this.copy = copy;
        this.source = source;
        this.onOmission = onOmission;
        channelTarget = copy.channelTarget();
        arrivals = new Shards(channelTarget, copy.newPlanning()).arrivals();
    }

    /** Puts the objects on record, as they are at the checkpoint, and then creates them. */
    public void take(List<SchemaObject> objects, Map<TableName, Table> tables) throws SQLException {
        new RowOwnership(channelTarget).refuseForeignRows(tables.keySet());
        arrivals.requireAlike(objects.stream()
                .filter(object -> object.type() == SchemaObject.Type.TABLE)
                .map(object -> requireNonNull(tables.get(object.name())).definition())
                .toList());
        CreateTableAdapter createTableAdapter = new CreateTableAdapter(copy, source, onOmission);
        List<SchemaObject> fitted = new ArrayList<>();
        List<TableCopy> copies = new ArrayList<>();
        for (SchemaObject object : objects) {
            if (object.type() == SchemaObject.Type.TABLE) {
                Table table = requireNonNull(tables.get(object.name()));
                TableName target = copy.scope().target(object.name());
                String indexes = "";
                if (channelTarget.objects().exists(target)) {
                    // Its definition, which may name ignored columns, stays off the record.
                    LOG.info(KEPT, object);
                } else {
                    CreateTableAdapter.Fitted one = createTableAdapter.fit(object, table.definition(), table.large());
                    fitted.add(one.object());
                    indexes = one.indexes();
                }
                copies.add(TableCopy.of(
                        object.name(), table.hasRows() ? TableCopy.State.COPYING : TableCopy.State.FOLLOWED, indexes));
            } else if (object.type() != SchemaObject.Type.TRIGGER || takesTrigger(object)) {
                fitted.add(object);
            }
        }
        copy.settle(fitted, copies);
        createPending();
    }

    private boolean takesTrigger(SchemaObject trigger) {
        if (channelTarget.writesRowImages()) {
            return true;
        }
        if (!source.logsOnlyRows()) {
            throw new StopException(
                    "The source logs statements, which need " + trigger + " on the target, and the SQL writer cannot"
                            + " write to a table that has one.",
                    "Grant baton's account REPLICATION_APPLIER on the target, or set binlog_format=ROW on the source.");
        }
        onOmission.accept(trigger + ": the SQL writer would fire it again. The log carries its effects");
        return false;
    }

    /** Creates what is on record, and may have been created in part. */
    public void createPending() throws SQLException {
        List<SchemaObject> pending = copy.store().objects(copy.writerConnection());
        present.clear();
        Map<Boolean, List<SchemaObject>> parts = pending.stream()
                .collect(Collectors.partitioningBy(object -> object.type().compareTo(SchemaObject.Type.TABLE) <= 0));
        List<SchemaObject> programs = requireNonNull(parts.get(false));
        createAndRecord(requireNonNull(parts.get(true)), programs);
        if (programs.isEmpty()) {
            return;
        }
        WriterConnection writerConnection = copy.writerConnection();
        DatabaseCollations.lock(writerConnection);
        try {
            createAndRecord(withWaysBack(writerConnection, programs), List.of());
        } finally {
            if (writerConnection.tryRollback()) {
                DatabaseCollations.unlock(writerConnection);
            }
        }
    }

    private void createAndRecord(List<SchemaObject> objects, List<SchemaObject> left) throws SQLException {
        if (!objects.isEmpty()) {
            copy.irreversibly(
                    writerConnection -> createAll(writerConnection, objects),
                    writerConnection -> copy.store().setObjects(writerConnection, left));
        }
    }

    /** Puts on record the collation of each database that will have another for a moment, in case of a kill. */
    private List<SchemaObject> withWaysBack(WriterConnection writerConnection, List<SchemaObject> objects)
            throws SQLException {
        StatementPlanner planner = newPlanner();
        List<SchemaObject> all = new ArrayList<>(objects);
        Set<String> noted = new HashSet<>();
        objects.stream()
                .filter(SchemaMaker::isWayBack)
                .forEach(step -> noted.add(step.name().database()));
        for (SchemaObject object : objects) {
            if (!isWayBack(object)
                    && !exists(object)
                    && planner.plan(object.asLogged(), source.version(), Set.of(), null)
                            instanceof StatementPlan.Run plan) {
                SchemaObject needed = DatabaseCollations.neededBy(writerConnection, plan);
                if (needed != null
                        && DatabaseCollations.changes(writerConnection, needed)
                        && noted.add(needed.name().database())) {
                    all.add(requireNonNull(DatabaseCollations.present(
                            writerConnection, needed.name().database())));
                }
            }
        }
        if (all.size() > objects.size()) {
            copy.setObjects(all);
        }
        return all;
    }

    private static boolean isWayBack(SchemaObject object) {
        return object.type() == SchemaObject.Type.COLLATION;
    }

    private StatementPlanner newPlanner() {
        return new StatementPlanner(copy.newPlanning().filter(), Semantics.SAFE, channelTarget.objects());
    }

    private void createAll(WriterConnection writerConnection, List<SchemaObject> objects) throws SQLException {
        try {
            createInRounds(
                    writerConnection,
                    objects.stream().filter(object -> !isWayBack(object)).toList());
        } finally {
            for (SchemaObject object : objects) {
                if (isWayBack(object)) {
                    DatabaseCollations.apply(writerConnection, object);
                }
            }
        }
    }

    /** Views may stand on views, so they are tried for as long as another can be created. */
    private void createInRounds(WriterConnection writerConnection, List<SchemaObject> objects) throws SQLException {
        StatementPlanner planner = newPlanner();
        Map<SchemaObject, SQLException> failed = new LinkedHashMap<>();
        for (List<SchemaObject> left = objects; !left.isEmpty(); ) {
            failed.clear();
            for (SchemaObject object : left) {
                try {
                    create(writerConnection, object, planner);
                } catch (SQLException e) {
                    boolean refers =
                            object.type() == SchemaObject.Type.VIEW || object.type() == SchemaObject.Type.TRIGGER;
                    if (refers && SOMETHING_MISSING.contains(e.getErrorCode())) {
                        failed.put(object, e);
                    } else if (!THERE_ALREADY.contains(e.getErrorCode())) {
                        throw TargetErrors.stop("Creating " + object, e);
                    }
                }
            }
            left = failed.size() == left.size() ? List.of() : List.copyOf(failed.keySet());
        }
        failed.forEach((object, e) ->
                onOmission.accept(object + ": it needs what the target lacks: " + TargetErrors.reason(e)));
    }

    private void create(WriterConnection writerConnection, SchemaObject object, StatementPlanner planner)
            throws SQLException {
        QueryEvent query = object.asLogged();
        if (exists(object)) {
            if (object.type() != SchemaObject.Type.DATABASE) {
                LOG.info(KEPT, object);
            }
        } else if (planner.plan(query, source.version(), Set.of(), null) instanceof StatementPlan.Run plan) {
            if (object.type() == SchemaObject.Type.TABLE) {
                arrivals.forgetPast(copy.scope().target(object.name()));
            }
            SchemaObject collation = DatabaseCollations.neededBy(writerConnection, plan);
            if (collation != null) {
                DatabaseCollations.apply(writerConnection, collation);
            }
            for (byte[] sql : plan.sql()) {
                writerConnection.replayAlone(new Write.Replay(query, plan, List.of(), false), sql, null);
            }
        }
    }

    private boolean exists(SchemaObject object) throws SQLException {
        boolean routed = object.type() == SchemaObject.Type.TABLE || object.type() == SchemaObject.Type.VIEW;
        TableName name = routed
                ? copy.scope().target(object.name())
                : new TableName(
                        copy.scope().targetDatabase(object.name().database()),
                        object.name().table());
        return switch (object.type()) {
            case DATABASE -> {
                try (Connection connection = channelTarget.target().pool().getConnection()) {
                    String sql = "SELECT 1 FROM information_schema.SCHEMATA WHERE SCHEMA_NAME = ?";
                    yield !Queries.strings(connection, sql, name.database()).isEmpty();
                }
            }
            case COLLATION -> false;
            case TABLE, VIEW -> channelTarget.objects().exists(name);
            case TRIGGER ->
                channelTarget
                                .objects()
                                .tableOfTrigger(new TableName(
                                        name.database(), object.name().table()))
                        != null;
            case FUNCTION, PROCEDURE, EVENT ->
                present.computeIfAbsent(name.database(), channelTarget.objects()::objectsOf)
                        .contains(new TargetObject(
                                TargetObject.Type.valueOf(object.type().name()),
                                object.name().table()));
        };
    }
}
