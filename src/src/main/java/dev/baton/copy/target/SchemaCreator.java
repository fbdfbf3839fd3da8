package dev.baton.copy.target;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;

import dev.baton.applier.binlog.QueryEvent;
import dev.baton.applier.merge.CopiedShards;
import dev.baton.applier.merge.Shards;
import dev.baton.applier.mysql.Sql;
import dev.baton.applier.mysql.target.TargetErrors;
import dev.baton.applier.plan.statements.StatementPlan;
import dev.baton.applier.plan.statements.StatementPlanner;
import dev.baton.applier.plan.types.Semantics;
import dev.baton.applier.support.Clock;
import dev.baton.applier.write.ChannelTarget;
import dev.baton.applier.write.batch.Write;
import dev.baton.applier.write.connection.WriterConnection;
import dev.baton.copy.scan.LiveSource;
import dev.baton.copy.scan.ProgressLog;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Consumer;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Creates the source's objects on the target, through the same planner as a logged CREATE. */
public final class SchemaCreator {
    private static final Logger LOG = LoggerFactory.getLogger(SchemaCreator.class);

    private static final String KEPT = "The target has {} already, and keeps it as it is.";

    /** An unknown database, column, table or function, or a view that has one. */
    private static final Set<Integer> SOMETHING_MISSING = Set.of(1049, 1054, 1146, 1305, 1356);

    /** A database, table, routine, trigger, event or tablespace of that name. Another channel may have been quicker. */
    private static final Set<Integer> THERE_ALREADY = Set.of(1007, 1050, 1304, 1359, 1537, 1813);

    private static final Set<SchemaObject.Type> NEED_OTHERS =
            Set.of(SchemaObject.Type.DROPPED_DEFAULTS, SchemaObject.Type.VIEW, SchemaObject.Type.TRIGGER);

    private final CopyRecord copy;
    private final ChannelTarget channelTarget;
    private final WriterConnection writer;
    private final DatabaseCollations collations;
    private final CopiedShards shards;
    private final StatementPlanner planner;
    private final LiveSource source;
    private final ProgressLog progress;
    private final Clock clock;
    private final Consumer<String> onOmission;
    private ExistingObjects existing;

    /** @param onOmission is told of each object that is left out though no filter names it, and why */
    public SchemaCreator(
            CopyRecord copy, LiveSource source, ProgressLog progress, Clock clock, Consumer<String> onOmission) {
        this.clock = clock;
        this.copy = copy;
        this.source = source;
        this.progress = progress;
        this.onOmission = onOmission;
        channelTarget = copy.channelTarget;
        writer = copy.writer;
        planner = new StatementPlanner(channelTarget.newPlanning().filter(), Semantics.SAFE, channelTarget.objects());
        existing = new ExistingObjects(channelTarget.objects(), copy.scope());
        collations = new DatabaseCollations(writer);
        shards = new Shards(channelTarget, channelTarget.newPlanning()).copiedShards();
    }

    /** Puts the objects on record, as they are at the checkpoint, and then creates them. */
    public void create(CopyPlan plan) throws SQLException {
        plan.kept.forEach(table -> LOG.info(KEPT, table));
        plan.omissions.forEach(onOmission);
        copy.settle(plan.objects, plan.copies);
        createPending();
    }

    /** Creates what is on record, and may have been created in part. */
    public void createPending() throws SQLException {
        List<SchemaObject> pending = copy.store.objects();
        existing = new ExistingObjects(channelTarget.objects(), copy.scope());
        List<SchemaObject> programs = new ArrayList<>(pending);
        programs.removeIf(object -> object.type().compareTo(SchemaObject.Type.FUNCTION) < 0);
        pending.removeIf(object -> object.type().compareTo(SchemaObject.Type.FUNCTION) >= 0);
        createAndRecord(pending, programs);
        if (programs.isEmpty()) {
            return;
        }
        collations.lock();
        try {
            createAndRecord(withRestoreSteps(programs), List.of());
        } finally {
            if (writer.tryRollback()) {
                collations.unlock();
            }
        }
    }

    private void createAndRecord(List<SchemaObject> objects, List<SchemaObject> left) throws SQLException {
        if (!objects.isEmpty()) {
            copy.runNonAtomic(
                    () -> copy.committer.withoutStrictMode(() -> createAll(objects)),
                    () -> copy.store.setObjects(left));
        }
    }

    /** Puts on record the collation of each database that will have another for a moment, in case of a kill. */
    private List<SchemaObject> withRestoreSteps(List<SchemaObject> objects) throws SQLException {

        List<SchemaObject> all = new ArrayList<>(objects);
        Set<String> noted = new HashSet<>();
        objects.stream()
                .filter(SchemaCreator::isRestoreStep)
                .forEach(step -> noted.add(step.name().database()));
        for (SchemaObject object : objects) {
            if (!isRestoreStep(object)
                    && !existing.has(object)
                    && planOf(object.asLogged(clock.now())) instanceof StatementPlan.Run plan) {
                SchemaObject needed = collations.neededBy(plan);
                if (needed != null
                        && collations.changes(needed)
                        && noted.add(needed.name().database())) {
                    all.add(requireNonNull(collations.present(needed.name().database())));
                }
            }
        }
        if (all.size() > objects.size()) {
            copy.committer.commit(() -> copy.store.setObjects(all));
        }
        return all;
    }

    private StatementPlan planOf(QueryEvent query) {
        return planner.plan(query, source.version(), Set.of(), null, StatementPlanner.Origin.ADAPTED);
    }

    private static boolean isRestoreStep(SchemaObject object) {
        return object.type() == SchemaObject.Type.COLLATION;
    }

    private void createAll(List<SchemaObject> objects) throws SQLException {
        try {
            createInRounds(
                    objects.stream().filter(object -> !isRestoreStep(object)).toList());
        } finally {
            for (SchemaObject object : objects) {
                if (isRestoreStep(object)) {
                    collations.apply(object);
                }
            }
        }
    }

    /** Views may stand on views, so they are tried for as long as another can be created. */
    private void createInRounds(List<SchemaObject> objects) throws SQLException {

        Refusals refusals = new Refusals();
        Map<SchemaObject, SQLException> failed = new LinkedHashMap<>();
        for (List<SchemaObject> left = objects; !left.isEmpty(); ) {
            failed.clear();
            for (SchemaObject object : progress.over("creating objects", left)) {
                try {
                    create(object);
                } catch (SQLException e) {
                    if (NEED_OTHERS.contains(object.type()) && SOMETHING_MISSING.contains(e.getErrorCode())) {
                        failed.put(object, e);
                    } else if (!THERE_ALREADY.contains(e.getErrorCode())) {
                        refusals.add(null, TargetErrors.stop("Creating " + object, e));
                    }
                }
            }
            left = failed.size() == left.size() ? List.of() : List.copyOf(failed.keySet());
        }
        refusals.throwIfAny();
        failed.forEach((object, e) ->
                onOmission.accept(object + ": it needs what the target lacks: " + TargetErrors.reason(e)));
    }

    private void create(SchemaObject object) throws SQLException {
        QueryEvent query = object.asLogged(clock.now());
        if (object.type().compareTo(SchemaObject.Type.DATABASE) < 0) {
            // No filter has a say in what a table needs.
            copy.committer.runDdl(new String(object.sql(), UTF_8));
        } else if (object.type() == SchemaObject.Type.DROPPED_DEFAULTS) {
            copy.committer.runDdl("ALTER TABLE " + Sql.name(copy.scope().target(object.name())) + " "
                    + new String(object.sql(), UTF_8));
        } else if (existing.has(object)) {
            if (object.type() != SchemaObject.Type.DATABASE) {
                LOG.info(KEPT, object);
            }
        } else if (planOf(query) instanceof StatementPlan.Run plan) {
            if (object.type() == SchemaObject.Type.TABLE) {
                shards.forgetPast(copy.scope().target(object.name()));
            }
            SchemaObject collation = collations.neededBy(plan);
            if (collation != null) {
                collations.apply(collation);
            }
            for (byte[] sql : plan.sql()) {
                writer.replayAlone(new Write.Replay(query, plan, List.of(), false), sql, null);
            }
        }
    }
}
