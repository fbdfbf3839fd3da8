package dev.baton.applier.merge;

import dev.baton.applier.commit.Irreversibles;
import dev.baton.applier.connection.Sql;
import dev.baton.applier.options.ApplierOptions;
import dev.baton.applier.select.ColumnPatterns;
import dev.baton.applier.statement.Gist;
import dev.baton.filters.TableName;
import java.sql.SQLException;
import java.util.BitSet;
import java.util.List;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Lets the first shard create a table or a database, and the others join it. */
final class Creations {
    private static final Logger LOG = LoggerFactory.getLogger(Creations.class);

    private final Register register;
    private final Irreversibles irreversibles;

    Creations(Register register, Irreversibles irreversibles) {
        this.register = register;
        this.irreversibles = irreversibles;
    }

    /** Returns whether the statement is to run. What it stores is the same if it comes again, so that need not wait. */
    boolean table(SharedTable table, Gist gist) throws SQLException {
        Feed feed = table.feed();
        if (feed.seen().isEmpty() && !feed.isActive()) {
            register.announce(feed.shard(), table.name());
        }
        if (table.definition() == null) {
            register.forgetPast(table.name());
            register.pool.run(Feeds.saving(feed.in(Feed.State.FOUNDER).at(gist.columns(), new BitSet(), new BitSet())));
            return true;
        }
        if (!register.coordinates(table) && !register.isRouted(feed) && register.sourceColumnOf(table) == null) {
            register.pool.run(Feeds.saving(feed.active()));
            return true;
        }
        // CREATE TABLE IF NOT EXISTS is logged also where the table was there, and then tells nothing of it.
        if (!feed.isActive()) {
            register.pool.run(Feeds.saving(joined(table, gist).active()));
        }
        LOG.info("{} joins {}, which the target has already", feed.shard(), table.name());
        return false;
    }

    private Feed joined(SharedTable table, Gist gist) {
        TableName template = gist.template();
        List<String> columns = gist.columns();
        if (template != null) {
            Feed like = Register.find(register.shard(template), table.feeds()).orElse(null);
            return like == null ? table.feed() : table.feed().at(like.columns(), like.passed(), like.waived());
        }
        List<History.Stage> stages = Shapes.stagesWith(table.history(), columns);
        if (!stages.isEmpty()) {
            return History.place(table.feed(), stages);
        }
        if (irreversibles.answer() != ApplierOptions.InDoubt.APPLIED) {
            ColumnPatterns ignored = new ColumnPatterns(
                    register.destination.options().ignoredColumns(),
                    register.destination.target().facts().ignoresCase());
            List<String> available = register.columnsOf(table);
            if (columns.stream()
                    .anyMatch(name -> !available.contains(name)
                            && !ignored.covers(table.feed().shard().table(), name))) {
                throw Shapes.other(table.feed(), Columns.show(columns), available);
            }
            Shapes.check(table, columns, true, available);
        }
        return Shapes.level(table).withColumns(columns);
    }

    /** Returns whether the statement is to run. */
    boolean database(String name) throws SQLException {
        boolean expected = Feeds.where(
                                register.pool,
                                "target_database = " + Sql.text(name) + " AND source_database <> target_database")
                        .stream()
                        .anyMatch(feed -> register.safe
                                || register.isRouted(feed)
                                || !feed.shard().channel().equals(register.channel))
                || (register.safe
                        && register.pool.finds("SELECT 1 FROM baton.checkpoint WHERE channel <> "
                                + Sql.text(register.channel) + " LIMIT 1"));
        if (expected && register.destination.objects().collationOf(name) != null) {
            LOG.info("Channel {} joins database {}, which the target has already", register.channel, name);
            return false;
        }
        return true;
    }
}
