package dev.baton.applier.merge;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.baton.applier.batch.Step;
import dev.baton.applier.commit.Committer;
import dev.baton.applier.commit.Irreversibles;
import dev.baton.applier.connection.Sql;
import dev.baton.applier.options.ApplierOptions;
import dev.baton.applier.statement.Gist;
import dev.baton.applier.statement.StatementPlan;
import dev.baton.filters.TableName;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.List;
import java.util.UUID;
import java.util.stream.Stream;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Runs each statement about a view, routine, trigger or event once, however many shards bring it. */
final class Programs {
    private static final Logger LOG = LoggerFactory.getLogger(Programs.class);
    private static final int KEPT = 50;

    private record Entry(int number, String key, String text, List<String> shards) {}

    private final Register register;
    private final Committer committer;
    private final Irreversibles irreversibles;
    private final Locks locks;

    Programs(Register register, Committer committer, Irreversibles irreversibles, Locks locks) {
        this.register = register;
        this.committer = committer;
        this.irreversibles = irreversibles;
        this.locks = locks;
    }

    void run(Step.Replay statement) throws SQLException {
        StatementPlan.Run plan = statement.plan();
        Gist gist = plan.gist();
        boolean view = plan.objects().isEmpty();
        TableName name = view ? plan.changed().get(0) : plan.objects().get(0).name();
        String kind = Sql.text(view ? "VIEW" : plan.objects().get(0).type().name());
        String rows = Rows.of(name) + " AND kind = " + kind;
        String shard = register.channel + ":"
                + register.filter.rules().fold(gist.firstName().database());
        String key = gist.verb().equals("DROP")
                ? "DROP"
                : UUID.nameUUIDFromBytes(gist.key().getBytes(UTF_8)).toString();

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
        if (same == null && other != null && (last >= 0 || (gist.verb().equals("CREATE") && !plan.repeatable()))) {
            if (irreversibles.answer() == ApplierOptions.InDoubt.STOP) {
                throw Alterations.conflict(name, other.shards.get(0), other.text, shard, gist.text());
            }
            same = irreversibles.answer() == ApplierOptions.InDoubt.APPLIED ? other : null;
        }
        if (same != null) {
            LOG.info("{} has the change of {} already", name, shard);
            List<String> shards =
                    Stream.concat(same.shards.stream(), Stream.of(shard)).toList();
            committer.add(new Step.Own("UPDATE baton.object_change SET shards = " + Rows.sql(shards) + " WHERE " + rows
                    + " AND number = " + same.number));
            return;
        }
        irreversibles.runDdl(statement, true);
        int number = entries.isEmpty() ? 0 : entries.get(entries.size() - 1).number + 1;
        committer.add(new Step.Own("INSERT INTO baton.object_change VALUES "
                + Rows.values(
                        Rows.sql(name),
                        kind,
                        Integer.toString(number),
                        Sql.text(key),
                        Sql.text(gist.text()),
                        Sql.text(shard))));
        committer.add(
                new Step.Own("DELETE FROM baton.object_change WHERE " + rows + " AND number < " + (number - KEPT)));
    }

    /** Whether the entries are only what channels that were reset have left behind, and nothing is merged now. */
    private boolean isAlone(List<Entry> entries, TableName name) throws SQLException {
        return register.routing.routes().isEmpty()
                && !register.filter.rules().mergesInto(name.database())
                && entries.stream()
                        .flatMap(entry -> entry.shards.stream())
                        .noneMatch(shard -> shard.startsWith(register.channel + ":"))
                && !register.pool.finds(
                        "SELECT 1 FROM baton.checkpoint WHERE channel <> " + Sql.text(register.channel) + " LIMIT 1");
    }

    /** The objects of a database go with it. */
    static String deleting(String database) {
        return "DELETE FROM baton.object_change WHERE target_database = " + Sql.text(database);
    }

    private List<Entry> read(String rows) throws SQLException {
        List<Entry> entries = new ArrayList<>();
        ResultSet row = register.pool.run("SELECT * FROM baton.object_change WHERE " + rows + " ORDER BY number");
        while (row.next()) {
            entries.add(new Entry(
                    row.getInt("number"),
                    Rows.text(row, "statement_key"),
                    Rows.text(row, "statement_text"),
                    Rows.names(row, "shards")));
        }
        return entries;
    }
}
