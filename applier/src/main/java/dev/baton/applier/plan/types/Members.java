package dev.baton.applier.plan.types;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.baton.applier.binlog.ByteReader;
import dev.baton.applier.binlog.ByteSink;
import dev.baton.applier.binlog.ColumnType;
import dev.baton.applier.binlog.WireType;
import dev.baton.applier.schema.ColumnDefinition;
import dev.baton.applier.schema.types.Encoding;
import dev.baton.applier.schema.types.RawBytes;
import dev.baton.applier.schema.types.Utf8;
import java.util.HashMap;
import java.util.HexFormat;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/** Converts ENUM and SET values, given where each of the source's members stands in the target's list. */
final class Members implements ValueConverter {
    private static final int MISSING = -1;
    private static final Encoding CATALOG_CHARSET = new Utf8(3);
    private static final Encoding UNICODE = new Utf8(4);

    private final WireType to;
    private final int[] positions;

    private Members(WireType to, int[] positions) {
        this.to = to;
        this.positions = positions;
    }

    /** Keeps each number that is within the target's list. */
    static ValueConverter byPosition(ColumnDefinition target) {
        return new Members(
                target.wire(), IntStream.range(0, target.members().size()).toArray());
    }

    /** Keeps each name. Returns null if that changes no byte. */
    static @Nullable ValueConverter byName(
            WireType from, List<byte[]> names, Encoding encoding, ColumnDefinition target) {
        List<String> members = target.exactMembers();
        // A scan of a 5.7 source has its names only as the catalog shows them.
        List<String> inPlace = encoding.equals(CATALOG_CHARSET) ? target.members() : members;
        Map<String, Integer> unambiguous = new HashMap<>();
        for (int i = 0; i < members.size(); i++) {
            unambiguous.merge(members.get(i), i, (first, second) -> MISSING);
        }
        int[] positions = new int[names.size()];
        boolean moved = false;
        for (int i = 0; i < positions.length; i++) {
            ByteSink utf8 = new ByteSink();
            boolean exact = spell(names.get(i), encoding, target.hidesMembers() ? CATALOG_CHARSET : UNICODE, utf8);
            String name = new String(utf8.toArray(), UTF_8);
            if (i < members.size() && (name.equals(members.get(i)) || name.equals(inPlace.get(i)))) {
                positions[i] = i;
            } else {
                positions[i] = exact ? unambiguous.getOrDefault(name, MISSING) : MISSING;
                moved = true;
            }
        }
        return moved || !from.equals(target.wire()) ? new Members(target.wire(), positions) : null;
    }

    /** Spells a name as the target's definition does. Returns false if the charset lacks one of its characters. */
    private static boolean spell(byte[] name, Encoding encoding, Encoding charset, ByteSink out) {
        if (encoding != RawBytes.BINARY && !encoding.equals(CATALOG_CHARSET)) {
            return encoding.transcode(name, 0, name.length, charset, out);
        }
        if (CATALOG_CHARSET.wellFormedEnd(name, 0, name.length, name.length) == name.length) {
            out.bytes(name);
        } else {
            out.text("x'" + HexFormat.of().formatHex(name) + "'");
        }
        return true;
    }

    @Override
    public boolean convert(byte[] source, int start, int end, ByteSink out) {
        long value = ByteReader.littleEndian(source, start, end - start);
        if (to.type() == ColumnType.ENUM) {
            int position = value == 0 ? MISSING : position((int) value - 1);
            out.littleEndian(position + 1, to.size());
            return value == 0 || position != MISSING;
        }
        long stored = 0;
        boolean complete = true;
        for (long rest = value; rest != 0; rest &= rest - 1) {
            int position = position(Long.numberOfTrailingZeros(rest));
            complete &= position != MISSING;
            stored |= position == MISSING ? 0 : 1L << position;
        }
        out.littleEndian(stored, to.size());
        return complete;
    }

    private int position(int member) {
        return member < positions.length ? positions[member] : MISSING;
    }
}
