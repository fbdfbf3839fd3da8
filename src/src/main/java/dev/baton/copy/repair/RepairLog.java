package dev.baton.copy.repair;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.fasterxml.jackson.core.util.MinimalPrettyPrinter;
import dev.baton.applier.binlog.Cells;
import dev.baton.applier.binlog.RowKind;
import dev.baton.applier.schema.ColumnDefinition;
import dev.baton.applier.schema.TableDefinition;
import dev.baton.applier.schema.text.CellText;
import dev.baton.applier.support.AtomicFile;
import dev.baton.filters.TableName;
import dev.baton.text.JsonReport;
import java.io.Closeable;
import java.io.IOException;
import java.io.PrintWriter;
import java.io.StringReader;
import java.io.UncheckedIOException;
import java.nio.channels.Channels;
import java.nio.channels.FileChannel;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Properties;
import java.util.TreeMap;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * What one repair has done, in two files of the channel's folder: the rows that it has replaced or deleted, as a JSON
 * object on each line, and its counts. Both outlast a kill. For any thread.
 */
public final class RepairLog implements Closeable {
    private static final String TABLE = "table.";
    private static final String ANEW = "anew.";
    private static final String DRY_RUN = "dry-run";
    private static final String REQUEST = "request";
    private static final String END = "end";

    /** The changes to one table. */
    public record Counts(long inserted, long updated, long deleted) {
        public static final Counts NONE = new Counts(0, 0, 0);

        public static Counts of(RowKind kind, long rows) {
            return new Counts(
                    kind == RowKind.INSERT ? rows : 0,
                    kind == RowKind.UPDATE ? rows : 0,
                    kind == RowKind.DELETE ? rows : 0);
        }

        Counts plus(Counts more) {
            return new Counts(inserted + more.inserted, updated + more.updated, deleted + more.deleted);
        }
    }

    private final boolean dryRun;
    private final Path rowsFile;
    private final Path countsFile;
    private final Properties values = new Properties();
    private @Nullable FileChannel file;
    private @Nullable PrintWriter text;
    private @Nullable JsonReport json;

    /** @param number that of the request, which is its time in milliseconds */
    public RepairLog(Path folder, long number) throws IOException {
        this(folder, Long.toString(number));
    }

    private RepairLog(Path folder, String name) throws IOException {
        dryRun = name.equals(DRY_RUN);
        rowsFile = folder.resolve("repair-" + name + ".jsonl");
        countsFile = folder.resolve("repair-" + name + ".counts");
        if (Files.exists(countsFile)) {
            values.load(new StringReader(Files.readString(countsFile)));
        }
    }

    /** That of the last dry run, which keeps no rows. */
    public static RepairLog ofDryRun(Path folder) throws IOException {
        return new RepairLog(folder, DRY_RUN);
    }

    /** Starts the log anew, with a request for the process that runs the channel. */
    public synchronized void ask(RepairRequest request) {
        values.clear();
        store(REQUEST, String.join("\0\0", request.keys()));
    }

    /** Null if there is none, or it has been taken before. */
    public synchronized @Nullable RepairRequest takeRequest() {
        String keys = values.getProperty(REQUEST, "");
        if (keys.isEmpty()) {
            return null;
        }
        store(REQUEST, "");
        return RepairRequest.of(List.of(keys.split("\0\0", -1)));
    }

    /** Whether saved rows have this column. A virtual one follows from the others. */
    public static boolean keeps(TableDefinition table, int column) {
        return !table.columns().get(column).isVirtual();
    }

    /** Keeps a row of the target that is about to be changed in this way. */
    public synchronized void save(TableDefinition table, RowKind change, Cells row) {
        if (dryRun) {
            return;
        }
        Map<String, Object> cells = new LinkedHashMap<>();
        for (int column = 0; column < table.columns().size(); column++) {
            if (row.has(column)) {
                ColumnDefinition definition = table.columns().get(column);
                cells.put(definition.name(), new CellText(definition).read(row, column));
            }
        }
        try {
            if (json == null) {
                file = AtomicFile.open(rowsFile);
                // A kill may have cut the last line short.
                String start = file.size() == 0 ? "" : "\n";
                text = new PrintWriter(Channels.newWriter(file.position(file.size()), UTF_8)).append(start);
                json = new JsonReport(text);
                json.generator().setPrettyPrinter(new MinimalPrettyPrinter(""));
            }
            json.write(new TreeMap<>(Map.of("table", table.name(), "change", change, "row", cells)));
            json.generator().writeRaw('\n');
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    /** To be called before the changes to saved rows commit. */
    public synchronized void sync() {
        try {
            if (json != null && text != null && file != null) {
                json.generator().flush();
                if (text.checkError()) {
                    throw new IOException("Cannot write " + rowsFile);
                }
                file.force(false);
            }
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    /** Adds changes that have committed. */
    public synchronized void count(TableName table, Counts more) {
        Counts sum = counts().getOrDefault(table.toString(), Counts.NONE).plus(more);
        store(TABLE + table, sum.inserted + " " + sum.updated + " " + sum.deleted);
    }

    public synchronized void noteCopiedAnew(TableName table) {
        store(ANEW + table, "");
        count(table, Counts.NONE);
    }

    public synchronized boolean wasCopiedAnew(String table) {
        return values.containsKey(ANEW + table);
    }

    /** @param refusal why nothing has been repaired, or empty */
    public synchronized void end(String refusal) {
        store(END, refusal);
    }

    private void store(String key, String value) {
        if (!value.equals(values.setProperty(key, value))) {
            try {
                AtomicFile.writeUnsynced(countsFile, out -> values.store(out, null));
            } catch (IOException e) {
                throw new UncheckedIOException(e);
            }
        }
    }

    /** By the target's name of each table. */
    public synchronized Map<String, Counts> counts() {
        Map<String, Counts> counts = new TreeMap<>();
        for (String key : values.stringPropertyNames()) {
            if (key.startsWith(TABLE)) {
                long[] numbers = Stream.of(values.getProperty(key).split(" ", -1))
                        .mapToLong(Long::parseLong)
                        .toArray();
                counts.put(key.substring(TABLE.length()), new Counts(numbers[0], numbers[1], numbers[2]));
            }
        }
        return counts;
    }

    /** Null until the repair has ended. Then why it was refused, or empty. */
    public synchronized @Nullable String end() {
        return values.getProperty(END);
    }

    /** It exists only if rows were replaced or deleted. */
    public Path rowsFile() {
        return rowsFile;
    }

    @Override
    public synchronized void close() throws IOException {
        sync();
        if (file != null) {
            file.close();
        }
        file = null;
        json = null;
    }
}
