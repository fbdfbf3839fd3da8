package dev.baton.copy.source;

import dev.baton.applier.schema.TableDefinition;
import dev.baton.copy.scan.KeyRange;
import dev.baton.copy.scan.RowFile;
import dev.baton.copy.scan.SourcePosition;
import dev.baton.copy.target.ChunkWriter;
import dev.baton.filters.TableName;
import java.io.Closeable;
import java.io.IOException;
import java.util.Comparator;
import java.util.LongSummaryStatistics;
import java.util.Map;
import java.util.TreeMap;
import org.jspecify.annotations.Nullable;

/** Tables that are read as soon as their snapshot is taken, into a temporary file. */
final class SpooledTables implements Closeable {
    /** @param largestRow in bytes */
    record Table(ChunkWriter.Rows rows, long largestRow) {}

    private final RowFile file = new RowFile();
    private final Map<TableName, Table> tables;

    SpooledTables(Comparator<TableName> nameOrder) throws IOException {
        tables = new TreeMap<>(nameOrder);
    }

    /** Leaves the table out if DDL has got to it first. */
    void read(TableReader reader, TableDefinition table, Runnable afterRow) throws IOException {
        LongSummaryStatistics lengths = new LongSummaryStatistics();
        try {
            reader.hold(table);
            SourcePosition end = reader.rows(table, KeyRange.ALL).readInto(row -> {
                file.add(row);
                lengths.accept(row.length());
                afterRow.run();
            });
            RowFile.Part part = file.endPart();
            ChunkWriter.Rows rows = sink -> {
                part.forEach(sink);
                return end;
            };
            tables.put(table.name(), new Table(rows, Math.max(0, lengths.getMax())));
        } catch (TableReader.TableChanged e) {
            file.endPart();
            reader.release();
        }
    }

    /** Null unless the table has been read. */
    @Nullable
    Table rowsOf(TableName table) {
        return tables.get(table);
    }

    @Override
    public void close() throws IOException {
        file.close();
    }
}
