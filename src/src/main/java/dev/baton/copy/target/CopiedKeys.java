package dev.baton.copy.target;

import static java.nio.charset.StandardCharsets.US_ASCII;

import dev.baton.applier.binlog.ByteReader;
import dev.baton.applier.binlog.ByteSink;
import dev.baton.applier.binlog.ColumnType;
import dev.baton.applier.schema.Collation;
import dev.baton.applier.schema.ColumnDefinition;
import dev.baton.applier.schema.TableDefinition;
import dev.baton.applier.schema.types.TextCells;
import dev.baton.copy.scan.Chunker;
import dev.baton.copy.scan.KeyRange;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.BitSet;
import java.util.HexFormat;
import java.util.List;
import java.util.stream.IntStream;

/** Tells whether a logged key lies in a finished chunk, in the order in which the source cut the chunks. */
final class CopiedKeys {
    /** Compares two texts under a column's collation. */
    @FunctionalInterface
    interface Collator {
        int compare(Collation collation, byte[] left, byte[] right) throws SQLException;
    }

    /** The source's columns that the chunks are cut by. */
    final List<Integer> columns;

    private final List<ColumnDefinition> key;
    private final Collator collator;
    private final boolean startsCopied;
    private final BitSet descending = new BitSet();

    /** The keys at which copied turns to missing or back, in order. */
    private final List<List<byte[]>> edges = new ArrayList<>();

    CopiedKeys(TableDefinition source, TableCopy copy, Collator collator) {
        this.collator = collator;
        key = Chunker.keyOf(source);
        columns = key.stream().map(column -> source.indexOf(column.name())).toList();
        List<TableCopy.Gap> gaps = copy.gaps();
        startsCopied = gaps.isEmpty() || !gaps.get(0).range().from().isEmpty();
        for (TableCopy.Gap gap : gaps) {
            addEdge(gap.range().from());
            addEdge(gap.range().to());
        }
    }

    private void addEdge(List<String> literals) {
        if (!literals.isEmpty()) {
            IntStream.range(0, key.size())
                    .filter(part -> KeyRange.descends(literals.get(part)))
                    .forEach(descending::set);
            edges.add(IntStream.range(0, key.size())
                    .mapToObj(part -> value(key.get(part), KeyRange.valueOf(literals.get(part))))
                    .toList());
        }
    }

    private static byte[] value(ColumnDefinition column, String literal) {
        int quote = literal.indexOf('\'');
        String inner = quote < 0 ? literal : literal.substring(quote + 1, literal.length() - 1);
        ByteSink cell = new ByteSink();
        TextCells.write(column, quote > 0 ? HexFormat.of().parseHex(inner) : inner.getBytes(US_ASCII), cell);
        return Arrays.copyOfRange(cell.array(), column.wire().prefixLength(), cell.size());
    }

    /** @param values of those columns, as in a row image but without their lengths */
    boolean contains(List<byte[]> values) throws SQLException {
        int passed = 0;
        while (passed < edges.size() && compare(values, edges.get(passed)) >= 0) {
            passed++;
        }
        return startsCopied == (passed % 2 == 0);
    }

    private int compare(List<byte[]> left, List<byte[]> right) throws SQLException {
        int order = 0;
        for (int part = 0; order == 0 && part < key.size(); part++) {
            order = Integer.signum(compare(key.get(part), left.get(part), right.get(part)))
                    * (descending.get(part) ? -1 : 1);
        }
        return order;
    }

    private int compare(ColumnDefinition column, byte[] left, byte[] right) throws SQLException {
        ColumnType type = column.wire().type();
        if (type.isInteger() || type == ColumnType.DATE) {
            // With its top bit as the long's, a number keeps its sign.
            long first = ByteReader.littleEndian(left, 0, left.length) << (Long.SIZE - Byte.SIZE * left.length);
            long second = ByteReader.littleEndian(right, 0, right.length) << (Long.SIZE - Byte.SIZE * right.length);
            return type.isInteger() && !column.unsigned()
                    ? Long.compare(first, second)
                    : Long.compareUnsigned(first, second);
        }
        // The other types are stored so that their bytes sort.
        int order = Arrays.compareUnsigned(left, right);
        return order == 0 || column.collation().id() == Collation.BINARY.id()
                ? order
                : collator.compare(column.collation(), left, right);
    }
}
