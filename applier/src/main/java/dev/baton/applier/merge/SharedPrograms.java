package dev.baton.applier.merge;

import dev.baton.applier.error.StopException;
import dev.baton.applier.mysql.Sql;
import dev.baton.applier.plan.statements.StatementPlan;
import dev.baton.applier.plan.statements.TableEffects;
import dev.baton.applier.support.Digests;
import dev.baton.applier.write.Committer;
import dev.baton.applier.write.NonAtomicWriter;
import dev.baton.applier.write.batch.Write;
import dev.baton.filters.TableName;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Supplier;
import java.util.stream.Stream;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Runs each statement about a view, routine, trigger or event once, however many shards bring it. */
record SharedPrograms(ShardRegistry registry, Committer committer, NonAtomicWriter nonAtomicWriter, MergeLocks locks) {
    private static final Logger LOG = LoggerFactory.getLogger(SharedPrograms.class);
    private static final int KEPT = 50;

    private record Entry(int number, String key, String text, List<String> shards) {}

    void run(Write.Replay statement) throws SQLException {
        StatementPlan.Run plan = statement.plan();
        TableEffects effects = plan.tableEffects();
        boolean view = plan.objects().isEmpty();
        TableName name = view ? plan.changed().get(0) : plan.objects().get(0).name();
        String kind = Sql.text(view ? "VIEW" : plan.objects().get(0).type().name());
        String rows = StoredNames.of(name) + " AND kind = " + kind;
        String shard = registry.channel + ":"
                + registry.filter.rules().fold(effects.firstName().database());
        String key = effects.verb().equals("DROP") ? "DROP" : Digests.of(effects.key());

        locks.take(List.of(name));
        List<Entry> entries = read(rows);
        int last = entries.stream()
                .filter(entry -> entry.shards.contains(shard))
                .mapToInt(Entry::number)
                .max()
                .orElse(-1);
        List<Entry> later =
                entries.stream().filter(entry -> entry.number > last).toList();
        List<Entry> owed = later.isEmpty() || isAlone(later, name) ? List.of() : later;
        Entry same =
                owed.stream().filter(entry -> entry.key.equals(key)).findFirst().orElse(null);
        Entry other = owed.stream()
                .filter(entry -> !entry.key.equals("DROP"))
                .findFirst()
                .orElse(null);
        if (same == null && other != null && (last >= 0 || (effects.verb().equals("CREATE") && !plan.repeatable()))) {
            Supplier<StopException> conflict =
                    () -> AlterRecorder.conflict(name, other.shards.get(0), other.text, shard, effects.text());
            same = nonAtomicWriter.answer().ask(conflict) ? other : null;
        }
        if (same != null) {
            LOG.info("{} has the change of {} already", name, shard);
            List<String> shards =
                    Stream.concat(same.shards.stream(), Stream.of(shard)).toList();
            committer.add(new Write.Own("UPDATE baton.object_change SET shards = " + StoredNames.sql(shards) + " WHERE "
                    + rows + " AND number = " + same.number));
            return;
        }
        nonAtomicWriter.runDdl(statement, true);
        int number = entries.isEmpty() ? 0 : entries.get(entries.size() - 1).number + 1;
        committer.add(new Write.Own("INSERT INTO baton.object_change VALUES "
                + StoredNames.values(
                        StoredNames.sql(name),
                        kind,
                        Integer.toString(number),
                        Sql.text(key),
                        Sql.text(effects.text()),
                        Sql.text(shard))));
        committer.add(
                new Write.Own("DELETE FROM baton.object_change WHERE " + rows + " AND number < " + (number - KEPT)));
    }

    /** Whether the entries are only what channels that were reset have left behind, and nothing is merged now. */
    private boolean isAlone(List<Entry> entries, TableName name) throws SQLException {
        return registry.routing.routes().isEmpty()
                && !registry.filter.rules().mergesInto(name.database())
                && entries.stream()
                        .flatMap(entry -> entry.shards.stream())
                        .noneMatch(shard -> shard.startsWith(registry.channel + ":"))
                && !registry.hasOtherChannels();
    }

    /** The objects of a database go with it. */
    static String deleting(String database) {
        return "DELETE FROM baton.object_change WHERE target_database = " + Sql.text(database);
    }

    private List<Entry> read(String rows) throws SQLException {
        List<Entry> entries = new ArrayList<>();
        ResultSet row = registry.pool.run("SELECT * FROM baton.object_change WHERE " + rows + " ORDER BY number");
        while (row.next()) {
            entries.add(new Entry(
                    row.getInt("number"),
                    StoredNames.text(row, "statement_key"),
                    StoredNames.text(row, "statement_text"),
                    StoredNames.names(row, "shards")));
        }
        return entries;
    }
}
