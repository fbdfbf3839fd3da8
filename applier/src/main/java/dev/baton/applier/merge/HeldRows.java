package dev.baton.applier.merge;

import static java.util.Objects.requireNonNull;

import dev.baton.applier.batch.Step;
import dev.baton.applier.binlog.ByteSink;
import dev.baton.applier.binlog.Event;
import dev.baton.applier.binlog.EventReader;
import dev.baton.applier.binlog.FormatDescription;
import dev.baton.applier.binlog.RowsEvent;
import dev.baton.applier.binlog.TableMap;
import dev.baton.applier.commit.Committer;
import dev.baton.applier.connection.Sql;
import dev.baton.applier.plan.RowConverter;
import dev.baton.applier.plan.RowRun;
import dev.baton.filters.TableName;
import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.util.Arrays;
import java.util.BitSet;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * Keeps the rows events of a shard in {@code baton.held_rows} while they need a change that cannot come by waiting,
 * because it stands further on in the same log, or in that of a channel which waits for this one.
 */
final class HeldRows {
    private static final Logger LOG = LoggerFactory.getLogger(HeldRows.class);
    private static final int PART_SIZE = 256 << 10;
    private static final int PARTS_PER_QUERY = 32;

    private final Register register;
    private final ShardPlanner planner;
    private final Committer committer;
    private final Map<TableName, Feed> holding = new HashMap<>();

    HeldRows(Register register, ShardPlanner planner, Committer committer) throws SQLException {
        this.register = register;
        this.planner = planner;
        this.committer = committer;
        reload();
    }

    /** To be called once a statement has committed, since rows are kept with their shard's place. */
    void reload() throws SQLException {
        holding.clear();
        register.own("holding").forEach(feed -> holding.put(feed.shard().table(), feed));
    }

    boolean isEmpty() {
        return holding.isEmpty();
    }

    List<Feed> feeds() {
        return List.copyOf(holding.values());
    }

    boolean holds(TableName source) {
        return !holding.isEmpty() && holding.containsKey(register.shard(source).table());
    }

    void hold(TableName source, Event tableMap, Event rows, String zone) throws SQLException {
        Feed feed = requireNonNull(holding.get(register.shard(source).table()));
        byte[] events =
                new ByteSink().bytes(tableMap.bytes()).bytes(rows.bytes()).toArray();
        for (int start = 0; start < events.length; start += PART_SIZE) {
            int end = Math.min(events.length, start + PART_SIZE);
            committer.add(new Step.Own("INSERT INTO baton.held_rows VALUES "
                    + Rows.values(
                            "NULL",
                            Rows.sql(feed.target()),
                            Sql.text(register.channel),
                            Rows.sql(feed.shard().table()),
                            Rows.sql(feed.columns()),
                            Sql.bytes(feed.passed().toByteArray()),
                            Integer.toString(rows.format().version()),
                            Boolean.toString(rows.format().hasChecksums()),
                            Sql.text(zone),
                            Boolean.toString(end == events.length),
                            Sql.bytes(Arrays.copyOfRange(events, start, end)))));
        }
    }

    static String deleting(Feed feed) {
        return "DELETE FROM baton.held_rows WHERE " + Feeds.rowOf(feed);
    }

    /** Applies them all in one commit, between two of the source's transactions. */
    void release(SharedTable table) throws SQLException, IOException {
        Feed feed = table.feed();
        committer.beginOwn();
        ByteSink events = new ByteSink();
        Map<List<Object>, RowConverter> converters = new HashMap<>();
        long count = 0;
        long last = 0;
        for (boolean more = true; more; ) {
            ResultSet row = register.pool.run("SELECT * FROM baton.held_rows WHERE " + Feeds.rowOf(feed)
                    + " AND number > " + last + " ORDER BY number LIMIT " + PARTS_PER_QUERY);
            more = false;
            while (row.next()) {
                more = true;
                last = row.getLong("number");
                events.bytes(row.getBytes("events"));
                if (row.getBoolean("is_last_part")) {
                    count += apply(table, row, events.toArray(), converters);
                    events.truncate(0);
                }
            }
        }
        committer.add(new Step.Own(deleting(feed)));
        committer.add(new Step.Own("UPDATE baton.feed SET holding = FALSE WHERE " + Feeds.rowOf(feed)));
        committer.endOwn();
        holding.remove(feed.shard().table());
        LOG.info("Applied the row changes of {} that had been set aside: {}", feed.shard(), count);
    }

    private int apply(SharedTable table, ResultSet row, byte[] bytes, Map<List<Object>, RowConverter> converters)
            throws SQLException, IOException {
        int version = row.getInt("source_version");
        FormatDescription format =
                new FormatDescription(version, 0, false, Byte.MAX_VALUE, row.getBoolean("has_checksums"));
        EventReader reader =
                new EventReader(new ByteArrayInputStream(bytes), "the rows that were set aside", 0, format);
        Event map = requireNonNull(reader.next());
        Feed then = table.feed()
                .at(
                        Rows.names(row, "own_columns"),
                        BitSet.valueOf(row.getBytes("passed")),
                        table.feed().waived());
        ByteBuffer layout =
                ByteBuffer.wrap(map.bytes(), TableMap.CONTENT_OFFSET, map.bodyEnd() - TableMap.CONTENT_OFFSET);
        RowConverter converter = converters.computeIfAbsent(
                List.of(then.passed(), layout),
                unused -> new RowConverter(planner.planAt(table.with(then), TableMap.parse(map), version)));
        int count = 0;
        for (RowRun run : converter.convert(RowsEvent.parse(requireNonNull(reader.next())), Rows.text(row, "zone"))) {
            committer.add(new Step.Rows(run));
            count += run.changes().size();
        }
        return count;
    }
}
