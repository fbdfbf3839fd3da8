package dev.baton.copy.scan;

import dev.baton.applier.binlog.ColumnSet;
import dev.baton.applier.binlog.Row;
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
import java.util.function.Consumer;

/** Row images with the same columns, in a temporary file that the system removes however baton ends. */
public final class RowFile implements Closeable {
    private final FileChannel file;
    private final DataOutputStream out;
    private ColumnSet columns = ColumnSet.NONE;
    private long partStart;
    private long rows;

    public RowFile() throws IOException {
        file = FileChannel.open(
                Files.createTempFile("baton-rows-", ""),
                StandardOpenOption.READ,
                StandardOpenOption.WRITE,
                StandardOpenOption.DELETE_ON_CLOSE);
        out = new DataOutputStream(new BufferedOutputStream(Channels.newOutputStream(file)));
    }

    /** Some rows of the file, which can be read any number of times once no more are added. */
    public record Part(RowFile file, long start, long rows, ColumnSet columns) {
        public void forEach(Consumer<Row> sink) {
            file.read(this, sink);
        }
    }

    public void add(Row row) {
        try {
            out.writeInt(row.length());
            out.write(row.bytes(), row.start(), row.length());
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
        columns = row.columns();
        rows++;
    }

    /** The rows that were added since the last call. */
    public Part endPart() throws IOException {
        out.flush();
        Part part = new Part(this, partStart, rows, columns);
        partStart = file.position();
        rows = 0;
        return part;
    }

    private synchronized void read(Part part, Consumer<Row> sink) {
        try {
            DataInputStream in =
                    new DataInputStream(new BufferedInputStream(Channels.newInputStream(file.position(part.start))));
            for (long row = 0; row < part.rows; row++) {
                byte[] image = new byte[in.readInt()];
                in.readFully(image);
                sink.accept(new Row(part.columns, ColumnSet.NONE, image, 0, image.length));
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
