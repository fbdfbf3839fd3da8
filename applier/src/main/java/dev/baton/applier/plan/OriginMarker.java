package dev.baton.applier.plan;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.baton.applier.binlog.ByteReader;
import dev.baton.applier.binlog.Cells;
import dev.baton.applier.binlog.Event;
import dev.baton.applier.binlog.RowLayout;
import dev.baton.applier.binlog.RowsEvent;
import dev.baton.applier.binlog.TableMap;
import dev.baton.applier.mysql.Sql;
import dev.baton.applier.mysql.target.Target;
import dev.baton.filters.TableName;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/**
 * The row with which each of baton's commits starts. The target logs them under its own identity, so this is how a
 * baton that reads that log learns where the changes came from, and never carries them back there.
 *
 * @param origin the UUID of the server on which the changes were first made
 * @param thread if not 0, the connection whose next statements have this origin but cannot share a commit with it
 */
public record OriginMarker(String channel, String origin, long thread) {
    private static final int CHANNEL = 0;
    private static final int ORIGIN = 2;
    private static final int THREAD = 3;

    public static boolean isIn(TableName table) {
        return table.database().equals(Target.SCHEMA) && table.table().equals("origin");
    }

    /** The sequence makes the row change, so that it is logged. Each writer has a row, so that none waits. */
    public String sql(int writer, long sequence) {
        return "REPLACE INTO baton.origin VALUES (" + Sql.text(channel) + ", " + writer + ", " + Sql.text(origin) + ", "
                + thread + ", " + sequence + ")";
    }

    /** The marker that the event writes, or null if it writes none. */
    public static @Nullable OriginMarker read(Event tableMap, RowsEvent rows) {
        RowLayout layout = TableMap.parse(tableMap).layout();
        Cells cells = new Cells(layout);
        rows.images(layout).forEach(cells::load);
        if (!IntStream.of(CHANNEL, ORIGIN, THREAD).allMatch(column -> cells.has(column) && !cells.isNull(column))) {
            return null;
        }
        return new OriginMarker(
                text(cells, CHANNEL),
                text(cells, ORIGIN),
                new ByteReader(cells.bytes(), cells.start(THREAD), cells.end(THREAD)).unsigned(Long.BYTES));
    }

    private static String text(Cells cells, int column) {
        int start = cells.contentStart(column);
        return new String(cells.bytes(), start, cells.end(column) - start, UTF_8);
    }
}
