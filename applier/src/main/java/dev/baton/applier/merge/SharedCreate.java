package dev.baton.applier.merge;

import dev.baton.applier.mysql.Sql;
import dev.baton.applier.plan.rules.RowAndColumnRules;
import dev.baton.applier.plan.statements.TableEffects;
import dev.baton.applier.write.InDoubtAnswer;
import dev.baton.filters.TableName;
import java.sql.SQLException;
import java.util.List;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Lets the first shard create a table or a database, and the others join it. */
record SharedCreate(ShardRegistry registry, InDoubtAnswer answer) {
    private static final Logger LOG = LoggerFactory.getLogger(SharedCreate.class);

    /** Returns whether the statement is to run. What it stores is the same if it comes again, so that need not wait. */
    boolean table(SharedTable table, TableEffects effects) throws SQLException {
        ShardRecord feed = table.feed();
        if (feed.seen().isEmpty() && !feed.isActive()) {
            registry.announce(feed.shard(), table.name());
        }
        if (table.definition() == null) {
            registry.forgetPast(table.name());
            registry.save(feed.in(ShardRecord.State.FOUNDER).atStart(effects.columns()));
            return true;
        }
        if (!registry.coordinates(table) && !registry.isRouted(feed) && registry.sourceColumnOf(table) == null) {
            registry.save(feed.active());
            return true;
        }
        // CREATE TABLE IF NOT EXISTS is logged also where the table was there, and then tells nothing of it.
        if (!feed.isActive()) {
            registry.save(joined(table, effects).active());
        }
        LOG.info("{} joins {}, which the target has already", feed.shard(), table.name());
        return false;
    }

    private ShardRecord joined(SharedTable table, TableEffects effects) {
        TableName template = effects.template();
        List<String> columns = effects.columns();
        if (template != null) {
            ShardRecord like =
                    ShardRegistry.find(registry.shard(template), table.feeds()).orElse(null);
            return like == null ? table.feed() : table.feed().at(like.columns(), like.passed(), like.waived());
        }
        List<TableHistory.Stage> stages = ShardStages.stagesWith(table.history(), columns);
        if (!stages.isEmpty()) {
            return TableHistory.place(table.feed(), stages);
        }
        if (!answer.saysApplied()) {
            RowAndColumnRules rules = registry.filter.rowAndColumnRules();
            List<String> available = registry.columnsOf(table);
            TableName source = table.feed().source();
            if (!columns.stream()
                    .allMatch(name -> available.contains(name)
                            || rules.ruleFor(source, name).isLeftOut())) {
                throw ShardStages.other(table.feed(), ColumnNames.show(columns), available);
            }
            ShardStages.check(table, columns, true, available);
        }
        return ShardStages.level(table).withColumns(columns);
    }

    /** Returns whether the statement is to run. */
    boolean database(String name) throws SQLException {
        boolean expected =
                registry
                                .where("target_database = " + Sql.text(name)
                                        + " AND source_database <> target_database")
                                .stream()
                                .anyMatch(feed -> registry.safe
                                        || registry.isRouted(feed)
                                        || !feed.shard().channel().equals(registry.channel))
                        || (registry.safe && registry.hasOtherChannels());
        if (expected && registry.channelTarget.objects().collationOf(name) != null) {
            LOG.info("Channel {} joins database {}, which the target has already", registry.channel, name);
            return false;
        }
        return true;
    }
}
