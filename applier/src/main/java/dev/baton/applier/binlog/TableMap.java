package dev.baton.applier.binlog;

import dev.baton.applier.error.StopException;
import dev.baton.filters.TableName;
import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.List;

/** A table map event without its table id, so that every map of one table is the same. */
public record TableMap(TableName name, boolean hasGeneratedKey, List<SourceColumn> columns) {
    public static final int ID_LENGTH = 6;

    /** Where the part of the event starts that is the same in every map of one table. */
    public static final int CONTENT_OFFSET = Event.HEADER_LENGTH + ID_LENGTH;

    public static final String UNKNOWN_COLUMNS_REMEDY =
            "Grant the source's account SELECT on the table, and restart baton run or fetch."
                    + " If later DDL has changed the table, or there is no source, start at its CREATE TABLE, or reset the channel and use --start=copy.";

    private static final int FLAG_EXACT_BIT_LENGTH = 1;
    private static final int FLAG_GENERATED_KEY = 4;
    private static final int MAX_COLUMNS = 4096;

    /** The 48-bit id in a table map or a rows event. */
    public static long tableId(Event event) {
        return event.body().unsigned(ID_LENGTH);
    }

    /** The part of the event that is the same in every map of one table. */
    public static ByteBuffer content(Event event) {
        return ByteBuffer.wrap(event.bytes(), CONTENT_OFFSET, event.bodyEnd() - CONTENT_OFFSET);
    }

    /** Reads the name alone, so that a filtered table's columns need not be readable. */
    public static TableName parseName(Event event) {
        ByteReader in = event.body();
        in.skip(ID_LENGTH + 2);
        return readName(in);
    }

    public static TableMap parse(Event event) {
        ByteReader in = event.body();
        in.skip(ID_LENGTH);
        int flags = in.u16();
        TableName name = readName(in);
        byte[] codes = in.bytes(in.packed());
        if (codes.length == 0 || codes.length > MAX_COLUMNS) {
            throw ByteReader.damaged("it maps a table of " + codes.length + " columns");
        }
        ByteReader metadata = in.slice(in.packed());
        List<WireType> types = new ArrayList<>();
        for (byte code : codes) {
            types.add(WireType.read(code & 0xFF, metadata));
        }
        BitSet nullable = BitSet.valueOf(in.bytes((codes.length + 7) / 8));
        return new TableMap(name, (flags & FLAG_GENERATED_KEY) != 0, new OptionalMetadata(types, in).columns(nullable));
    }

    private static TableName readName(ByteReader in) {
        String database = in.packedText();
        in.skip(1);
        String table = in.packedText();
        in.skip(1);
        return new TableName(database, table);
    }

    /** Stops if the columns have no names, since an option that names one must never guess its place. */
    public void requireNames(String option) {
        if (!hasNames()) {
            throw new StopException(
                    option + " names a column of " + name
                            + ", but baton does not know that table's columns at this place in the log.",
                    UNKNOWN_COLUMNS_REMEDY);
        }
    }

    public RowLayout layout() {
        return new RowLayout(columns.stream().map(SourceColumn::wire).toList());
    }

    public boolean hasNames() {
        return columns.get(0).name() != null;
    }

    /** The table map event with this content in place of its own. Each column must have all that FULL metadata gives. */
    public Event replace(Event logged) {
        ByteSink body = new ByteSink().littleEndian(tableId(logged), ID_LENGTH).bytes(encode());
        OptionalMetadata.write(columns, body);
        return logged.replacedBy(logged.type(), body);
    }

    /** The event's body after the table id, with no more than a server needs to apply rows. */
    public byte[] encode() {
        ByteSink out =
                new ByteSink().littleEndian(FLAG_EXACT_BIT_LENGTH | (hasGeneratedKey ? FLAG_GENERATED_KEY : 0), 2);
        out.packed(name.database()).u8(0).packed(name.table()).u8(0);
        ByteSink metadata = new ByteSink();
        ByteSink dimensions = new ByteSink();
        out.packed(columns.size());
        for (SourceColumn column : columns) {
            column.wire().write(out, metadata);
            if (column.wire().type() == ColumnType.VECTOR) {
                dimensions.packed(column.dimensions());
            }
        }
        out.packed(metadata.toArray());
        ColumnSet.matching(columns.size(), i -> columns.get(i).nullable()).write(out, 0, columns.size());
        if (dimensions.size() > 0) {
            out.u8(OptionalMetadata.VECTOR_DIMENSIONS).packed(dimensions.toArray());
        }
        return out.toArray();
    }
}
