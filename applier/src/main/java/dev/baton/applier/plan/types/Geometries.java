package dev.baton.applier.plan.types;

import dev.baton.applier.binlog.ByteReader;
import dev.baton.applier.binlog.ByteSink;
import dev.baton.applier.binlog.SourceColumn;
import dev.baton.applier.schema.ColumnDefinition;
import dev.baton.applier.schema.types.DataType;
import java.util.Locale;
import org.jspecify.annotations.Nullable;

/**
 * Holds geometries to a column's kind and SRID. A value is its SRID, then little-endian WKB. One of another kind becomes
 * empty, as on MySQL's replica; so does one with another SRID, unless that is to be replaced by the column's.
 */
public record Geometries(int kind, @Nullable Long srid, boolean replacesSrid) implements ValueConverter {
    private static final int ANY = 0;
    private static final int FIRST_MULTI = 4;
    private static final int COLLECTION = 7;
    private static final int KIND_OFFSET = 5;

    public static int kindOf(ColumnDefinition column) {
        String name = column.sqlType().toUpperCase(Locale.ROOT);
        return name.endsWith("COLLECTION") ? COLLECTION : DataType.GEOMETRY_KINDS.indexOf(name);
    }

    static @Nullable ValueConverter converter(SourceColumn source, ColumnDefinition target, Semantics semantics) {
        Geometries check = new Geometries(kindOf(target), target.srid(), semantics == Semantics.SAFE);
        Integer logged = source.geometryKind();
        return target.srid() == null && check.admits(logged == null ? ANY : logged) ? null : check;
    }

    @Override
    public boolean convert(byte[] source, int start, int end, ByteSink out) {
        boolean admitted =
                end - start >= KIND_OFFSET + 4 && admits(ByteReader.littleEndian(source, start + KIND_OFFSET, 4));
        if (admitted && (srid == null || srid == ByteReader.littleEndian(source, start, 4))) {
            out.littleEndian(end - start, 4).bytes(source, start, end);
            return true;
        }
        if (admitted && srid != null && replacesSrid) {
            out.littleEndian(end - start, 4).littleEndian(srid, 4).bytes(source, start + 4, end);
        } else {
            out.zeros(4);
        }
        return start == end;
    }

    private boolean admits(long other) {
        return kind == ANY || kind == other || (kind == COLLECTION && other >= FIRST_MULTI);
    }
}
