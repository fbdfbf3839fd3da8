package dev.baton.applier.plan.types;

import dev.baton.applier.binlog.ByteReader;
import dev.baton.applier.binlog.ColumnType;
import dev.baton.applier.binlog.ValueChecks;
import dev.baton.applier.binlog.WireType;
import dev.baton.applier.error.StopException;
import dev.baton.applier.schema.Collation;
import dev.baton.applier.schema.ColumnDefinition;
import dev.baton.applier.schema.types.BuiltInCharsets;
import dev.baton.applier.schema.types.DataType;
import java.util.List;
import java.util.Random;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Makes columns that a server could have, and their values, from a fuzzer's bytes. */
public final class FuzzedColumns {
    /** The bytes that describe one column. */
    public static final int LENGTH = 4;

    /** Binary, the Unicode sets, ascii, latin1, and gbk for those with tables of two bytes. */
    private static final List<Integer> COLLATIONS = List.of(63, 255, 33, 35, 54, 56, 60, 11, 8, 28);

    private FuzzedColumns() {}

    /** For each type in turn, inputs in which it is the type of so many columns. */
    public static Stream<byte[]> seeds(int columns) {
        Random random = new Random(1);
        return IntStream.range(0, 4 * ColumnType.values().length).mapToObj(i -> {
            byte[] seed = new byte[columns * LENGTH + 32];
            for (int at = 0; at < seed.length; at++) {
                boolean isType = at < columns * LENGTH && at % LENGTH == 0;
                seed[at] = (byte) (isType ? i / 4 : random.nextInt(random.nextBoolean() ? 4 : 256));
            }
            return seed;
        });
    }

    public static ColumnDefinition column(ByteReader in) {
        ColumnType type = ColumnType.values()[in.u8() % ColumnType.values().length];
        int size = in.u8();
        int detail = in.u8();
        int flags = in.u8();
        boolean hasText = type.isString() || type == ColumnType.ENUM || type == ColumnType.SET;
        Collation collation =
                BuiltInCharsets.INSTANCE.collation(COLLATIONS.get(hasText ? detail % COLLATIONS.size() : 0));
        WireType wire = switch (type) {
            case CHAR, VARCHAR -> new WireType(type, size * collation.maxCharacterBytes());
            case BLOB -> new WireType(type, 1 + size % 4);
            case JSON, GEOMETRY, VECTOR, FLOAT -> new WireType(type, 4);
            case DOUBLE -> new WireType(type, 8);
            case TIME, DATETIME, TIMESTAMP -> new WireType(type, size % 7);
            case BIT -> new WireType(type, 1 + size % 64);
            case ENUM -> new WireType(type, 1 + size % 2);
            case SET -> new WireType(type, List.of(1, 2, 3, 4, 8).get(size % 5));
            case DECIMAL -> new WireType(type, 1 + size % 65, detail % Math.min(31, 2 + size % 65));
            default -> new WireType(type, 0);
        };
        boolean declared = (type == ColumnType.FLOAT || type == ColumnType.DOUBLE) && (flags & 2) != 0;
        int digits = Math.max(1, size);
        return new DataType(
                        type == ColumnType.GEOMETRY
                                ? DataType.GEOMETRY_KINDS.get(size % DataType.GEOMETRY_KINDS.size())
                                : type.name(),
                        wire,
                        collation,
                        declared ? digits : type == ColumnType.FLOAT ? 12 : 22,
                        declared ? Integer.valueOf(detail % Math.min(31, digits + 1)) : null,
                        List.of("a", "b", "é").subList(0, 1 + flags % 3))
                .column(
                        "c",
                        (flags & 1) != 0,
                        true,
                        (flags & 4) != 0 ? Long.valueOf(0) : null,
                        ColumnDefinition.Filling.CONSTANT);
    }

    /** The rest as a value without its length prefix, or null if the decoder would refuse it. */
    public static byte @Nullable [] value(WireType wire, ByteReader in) {
        try {
            long most = (1L << (8 * wire.prefixLength())) - 1;
            byte[] value = in.bytes(most == 0 ? wire.fixedLength() : Math.min(most, in.remaining()));
            ValueChecks.check(wire, value, 0, value.length);
            return value;
        } catch (StopException e) {
            return null;
        }
    }
}
