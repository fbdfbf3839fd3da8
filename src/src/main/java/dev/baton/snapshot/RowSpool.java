package dev.baton.snapshot;

import dev.baton.applier.binlog.ColumnSet;
import dev.baton.applier.binlog.Row;
import dev.baton.applier.copy.ChunkWriter;
import dev.baton.applier.copy.Mark;
import dev.baton.applier.scan.TableScan;
import dev.baton.applier.schema.TableDefinition;
import java.io.BufferedInputStream;
import java.io.BufferedOutputStream;
import java.io.DataInputStream;
import java.io.DataOutputStream;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.channels.Channels;
import java.nio.channels.FileChannel;
import java.nio.file.Files;
import java.nio.file.StandardOpenOption;
import java.util.concurrent.atomic.AtomicLong;
import java.util.function.Consumer;

/** A table's rows in a temporary file, read ahead of their turn. The system removes it however the process ends. */
final class RowSpool implements ChunkWriter.Rows {
    private final FileChannel file;
    private final long start;
    private final long rows;
    private final ColumnSet columns;
    private final Mark readUntil;

    private RowSpool(FileChannel file, long start, long rows, ColumnSet columns, Mark readUntil) {
        this.file = file;
        this.start = start;
        this.rows = rows;
        this.columns = columns;
        this.readUntil = readUntil;
    }

    static FileChannel newFile() throws IOException {
        return FileChannel.open(
                Files.createTempFile("baton-rows-", ""),
                StandardOpenOption.READ,
                StandardOpenOption.WRITE,
                StandardOpenOption.DELETE_ON_CLOSE);
    }

    /** Appends the rows to a file that several tables share. */
    static RowSpool of(FileChannel file, TableDefinition table, ChunkWriter.Rows source) throws IOException {
        long start = file.position();
        DataOutputStream out = new DataOutputStream(new BufferedOutputStream(Channels.newOutputStream(file)));
        AtomicLong rows = new AtomicLong();
        Mark end = source.readInto(row -> {
            try {
                out.writeInt(row.length());
                out.write(row.bytes(), row.start(), row.length());
                rows.incrementAndGet();
            } catch (IOException e) {
                throw new UncheckedIOException(e);
            }
        });
        out.flush();
        return new RowSpool(
                file, start, rows.get(), new TableScan(table).layout().all(), end);
    }

    @Override
    public Mark readInto(Consumer<Row> sink) {
        synchronized (file) {
            try {
                DataInputStream in =
                        new DataInputStream(new BufferedInputStream(Channels.newInputStream(file.position(start))));
                for (long row = 0; row < rows; row++) {
                    byte[] image = new byte[in.readInt()];
                    in.readFully(image);
                    sink.accept(new Row(columns, ColumnSet.NONE, image, 0, image.length));
                }
                return readUntil;
            } catch (IOException e) {
                throw new UncheckedIOException(e);
            }
        }
    }
}
