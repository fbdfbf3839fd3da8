package dev.baton.copy.source;

import dev.baton.applier.binlog.ColumnSet;
import dev.baton.applier.binlog.Row;
import dev.baton.applier.schema.TableDefinition;
import dev.baton.copy.scan.KeyRange;
import dev.baton.copy.scan.SourcePosition;
import dev.baton.copy.scan.TableScan;
import dev.baton.copy.target.ChunkWriter;
import dev.baton.filters.TableName;
import java.io.BufferedInputStream;
import java.io.BufferedOutputStream;
import java.io.Closeable;
import java.io.DataInputStream;
import java.io.DataOutputStream;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.channels.Channels;
import java.nio.channels.FileChannel;
import java.nio.file.Files;
import java.nio.file.StandardOpenOption;
import java.util.Comparator;
import java.util.LongSummaryStatistics;
import java.util.Map;
import java.util.TreeMap;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/** Tables that are read as soon as their snapshot is taken, into a file that the system removes however baton ends. */
final class SpooledTables implements Closeable {
    /** @param largestRow in bytes */
    record Table(ChunkWriter.Rows rows, long largestRow) {}

    private final FileChannel file;
    private final Map<TableName, Table> tables;

    SpooledTables(Comparator<TableName> nameOrder) throws IOException {
        tables = new TreeMap<>(nameOrder);
        file = FileChannel.open(
                Files.createTempFile("baton-rows-", ""),
                StandardOpenOption.READ,
                StandardOpenOption.WRITE,
                StandardOpenOption.DELETE_ON_CLOSE);
    }

    /** Leaves the table out if DDL has got to it first. */
    void read(TableReader reader, TableDefinition table, Runnable afterRow) throws IOException {
        long start = file.position();
        DataOutputStream out = new DataOutputStream(new BufferedOutputStream(Channels.newOutputStream(file)));
        LongSummaryStatistics lengths = new LongSummaryStatistics();
        try {
            reader.hold(table);
            SourcePosition end = reader.rows(table, KeyRange.ALL).readInto(row -> {
                write(row, out);
                lengths.accept(row.length());
                afterRow.run();
            });
            out.flush();
            ColumnSet columns = new TableScan(table).layout().all();
            ChunkWriter.Rows rows = sink -> {
                replay(start, lengths.getCount(), columns, sink);
                return end;
            };
            tables.put(table.name(), new Table(rows, Math.max(0, lengths.getMax())));
        } catch (TableReader.TableChanged e) {
            reader.release();
        }
    }

    private static void write(Row row, DataOutputStream out) {
        try {
            out.writeInt(row.length());
            out.write(row.bytes(), row.start(), row.length());
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    /** Null unless the table has been read. */
    @Nullable
    Table rowsOf(TableName table) {
        return tables.get(table);
    }

    private synchronized void replay(long start, long rows, ColumnSet columns, Consumer<Row> sink) {
        try {
            DataInputStream in =
                    new DataInputStream(new BufferedInputStream(Channels.newInputStream(file.position(start))));
            for (long row = 0; row < rows; row++) {
                byte[] image = new byte[in.readInt()];
                in.readFully(image);
                sink.accept(new Row(columns, ColumnSet.NONE, image, 0, image.length));
            }
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    @Override
    public void close() throws IOException {
        file.close();
    }
}
