package dev.baton.applier.binlog;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;

import java.util.ArrayList;
import java.util.BitSet;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.BiConsumer;
import java.util.function.Predicate;
import java.util.function.Supplier;
import java.util.stream.IntStream;

/** Reads and writes the fields at the end of a table map. Each lists values for the columns of certain types only. */
final class OptionalMetadata {
    static final int VECTOR_DIMENSIONS = 13;

    private static final int SIGNEDNESS = 1;
    private static final int DEFAULT_COLLATION = 2;
    private static final int COLLATIONS = 3;
    private static final int NAMES = 4;
    private static final int SET_MEMBERS = 5;
    private static final int ENUM_MEMBERS = 6;
    private static final int GEOMETRY_KINDS = 7;
    private static final int MEMBER_DEFAULT_COLLATION = 10;
    private static final int MEMBER_COLLATIONS = 11;

    /** baton's own field, far from MySQL's numbers. */
    private static final int GENERATED_FROM = 200;

    private final List<WireType> types;
    private final Map<Integer, Boolean> unsigned = new HashMap<>();
    private final Map<Integer, Integer> collations = new HashMap<>();
    private final Map<Integer, String> names = new HashMap<>();
    private final Map<Integer, List<byte[]>> members = new HashMap<>();
    private final Map<Integer, Integer> geometryKinds = new HashMap<>();
    private final Map<Integer, Integer> dimensions = new HashMap<>();
    private final Map<Integer, List<String>> generatedFrom = new HashMap<>();

    OptionalMetadata(List<WireType> types, ByteReader in) {
        this.types = types;
        BitSet seen = new BitSet();
        while (in.remaining() > 0) {
            int field = in.u8();
            // Each field costs a pass over the columns, however short it is.
            if (((field <= VECTOR_DIMENSIONS && field >= SIGNEDNESS) || field == GENERATED_FROM) && seen.get(field)) {
                throw ByteReader.damaged("it repeats a field of its metadata");
            }
            seen.set(field);
            read(field, in.slice(in.packed()));
        }
    }

    List<SourceColumn> columns(BitSet nullable) {
        return IntStream.range(0, types.size())
                .mapToObj(i -> new SourceColumn(
                        types.get(i),
                        nullable.get(i),
                        unsigned.get(i),
                        collations.get(i),
                        names.get(i),
                        members.get(i),
                        geometryKinds.get(i),
                        dimensions.getOrDefault(i, 0),
                        generatedFrom.getOrDefault(i, List.of())))
                .toList();
    }

    private void read(int field, ByteReader in) {
        Predicate<ColumnType> hasCollation = OptionalMetadata::hasCollation;
        Predicate<ColumnType> hasMembers = ColumnType::hasMembers;
        switch (field) {
            case SIGNEDNESS -> readSignedness(in);
            case DEFAULT_COLLATION -> readDefaultCollation(in, columnsOf(hasCollation));
            case MEMBER_DEFAULT_COLLATION -> readDefaultCollation(in, columnsOf(hasMembers));
            case COLLATIONS -> readEach(hasCollation, collations, () -> (int) in.packed());
            case MEMBER_COLLATIONS -> readEach(hasMembers, collations, () -> (int) in.packed());
            case NAMES -> readEach(type -> true, names, in::packedText);
            case SET_MEMBERS -> readEach(ColumnType.SET::equals, members, () -> readList(in));
            case ENUM_MEMBERS -> readEach(ColumnType.ENUM::equals, members, () -> readList(in));
            case GEOMETRY_KINDS -> readEach(ColumnType.GEOMETRY::equals, geometryKinds, () -> (int) in.packed());
            case VECTOR_DIMENSIONS -> readEach(ColumnType.VECTOR::equals, dimensions, () -> (int) in.packed());
            case GENERATED_FROM ->
                readEach(
                        type -> true,
                        generatedFrom,
                        () -> readList(in).stream()
                                .map(name -> new String(name, UTF_8))
                                .toList());
            default -> {} // The source's keys and visibility play no part in applying rows.
        }
    }

    private static boolean hasCollation(ColumnType type) {
        return type.isString() || type == ColumnType.VECTOR;
    }

    private static boolean hasSignedness(ColumnType type) {
        return type.isInteger() || type.isReal() || type == ColumnType.DECIMAL || type == ColumnType.YEAR;
    }

    /** Writes all fields that are read here, but for the dimensions. No column may lack a value that its type has. */
    static void write(List<SourceColumn> columns, ByteSink out) {
        List<SourceColumn> numeric = columns.stream()
                .filter(column -> hasSignedness(column.wire().type()))
                .toList();
        byte[] bits = new byte[(numeric.size() + 7) / 8];
        for (int i = 0; i < numeric.size(); i++) {
            bits[i / 8] |= (byte) (requireNonNull(numeric.get(i).unsigned()) ? 0x80 >> (i % 8) : 0);
        }
        out.u8(SIGNEDNESS).packed(bits);
        BiConsumer<SourceColumn, ByteSink> collation = (column, to) -> to.packed(requireNonNull(column.collationId()));
        BiConsumer<SourceColumn, ByteSink> members = (column, to) -> writeList(requireNonNull(column.members()), to);
        BiConsumer<SourceColumn, ByteSink> geometryKind =
                (column, to) -> to.packed(requireNonNull(column.geometryKind()));
        BiConsumer<SourceColumn, ByteSink> generatedFrom = (column, to) -> writeList(
                column.generatedFrom().stream()
                        .map(name -> name.getBytes(UTF_8))
                        .toList(),
                to);
        if (columns.stream().anyMatch(column -> !column.generatedFrom().isEmpty())) {
            writeEach(GENERATED_FROM, columns, type -> true, generatedFrom, out);
        }
        writeEach(COLLATIONS, columns, OptionalMetadata::hasCollation, collation, out);
        writeEach(MEMBER_COLLATIONS, columns, ColumnType::hasMembers, collation, out);
        writeEach(SET_MEMBERS, columns, ColumnType.SET::equals, members, out);
        writeEach(ENUM_MEMBERS, columns, ColumnType.ENUM::equals, members, out);
        writeEach(GEOMETRY_KINDS, columns, ColumnType.GEOMETRY::equals, geometryKind, out);
        writeEach(NAMES, columns, type -> true, (column, to) -> to.packed(requireNonNull(column.name())), out);
    }

    private static void writeList(List<byte[]> items, ByteSink out) {
        out.packed(items.size());
        items.forEach(out::packed);
    }

    private static void writeEach(
            int field,
            List<SourceColumn> columns,
            Predicate<ColumnType> listed,
            BiConsumer<SourceColumn, ByteSink> writer,
            ByteSink out) {
        ByteSink values = new ByteSink();
        columns.stream()
                .filter(column -> listed.test(column.wire().type()))
                .forEach(column -> writer.accept(column, values));
        out.u8(field).packed(values.toArray());
    }

    private <T> void readEach(Predicate<ColumnType> listed, Map<Integer, T> values, Supplier<T> next) {
        for (int column : columnsOf(listed)) {
            values.put(column, next.get());
        }
    }

    private void readSignedness(ByteReader in) {
        int[] numeric = columnsOf(OptionalMetadata::hasSignedness);
        int bits = 0;
        for (int i = 0; i < numeric.length; i++) {
            bits = i % 8 == 0 ? in.u8() : bits << 1;
            unsigned.put(numeric[i], (bits & 0x80) != 0);
        }
    }

    private void readDefaultCollation(ByteReader in, int[] listed) {
        int usual = (int) in.packed();
        for (int column : listed) {
            collations.put(column, usual);
        }
        while (in.remaining() > 0) {
            long exception = in.packed();
            if (exception < 0 || exception >= listed.length) {
                throw ByteReader.damaged("it gives a collation to a column that it lacks");
            }
            collations.put(listed[(int) exception], (int) in.packed());
        }
    }

    private static List<byte[]> readList(ByteReader in) {
        List<byte[]> labels = new ArrayList<>();
        for (long count = in.packed(); count > 0; count--) {
            labels.add(in.bytes(in.packed()));
        }
        return labels;
    }

    private int[] columnsOf(Predicate<ColumnType> listed) {
        return IntStream.range(0, types.size())
                .filter(i -> listed.test(types.get(i).type()))
                .toArray();
    }
}
