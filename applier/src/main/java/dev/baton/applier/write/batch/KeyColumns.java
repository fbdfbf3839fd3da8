package dev.baton.applier.write.batch;

import dev.baton.applier.binlog.ByteReader;
import dev.baton.applier.binlog.Cells;
import dev.baton.applier.binlog.ColumnType;
import dev.baton.applier.schema.ColumnDefinition;
import dev.baton.applier.schema.TableDefinition;
import java.util.List;
import java.util.regex.Pattern;

/** Some columns of a table, hashed so that values which the target holds equal hash alike. */
final class KeyColumns {
    /** In these, printable ASCII strings are equal only if they differ in no more than case and trailing spaces. */
    private static final Pattern PLAIN_COLLATION = Pattern.compile(
            "(utf8mb[34]|latin1|ascii)_(0900_a[is]_c[is]|general_c[is]|unicode(_520)?_ci)|latin1_swedish_ci");

    private static final long MULTIPLIER = 0x9E3779B97F4A7C15L;

    private enum Equality {
        BYTES,
        ASCII_IGNORING_CASE,
        UNKNOWN
    }

    private final long salt;
    private final int[] columns;
    private final Equality[] equalities;
    private final ColumnDefinition[] definitions;
    private final boolean computed;

    /**
     * @param salt tells this key's resources from those of other keys
     * @param partial whether the key compares less than the columns' whole values
     * @param computed whether it also depends on something other than these columns
     */
    KeyColumns(TableDefinition table, List<Integer> columns, long salt, boolean partial, boolean computed) {
        this.salt = salt;
        this.columns = new int[columns.size()];
        equalities = new Equality[columns.size()];
        definitions = new ColumnDefinition[columns.size()];
        boolean generated = computed;
        for (int i = 0; i < columns.size(); i++) {
            this.columns[i] = columns.get(i);
            definitions[i] = table.columns().get(columns.get(i));
            equalities[i] = partial ? Equality.UNKNOWN : equality(definitions[i]);
            generated |= definitions[i].isGenerated();
        }
        this.computed = generated;
    }

    private static Equality equality(ColumnDefinition column) {
        ColumnType type = column.wire().type();
        if (!type.isString()) {
            // Zero and minus zero are equal.
            return type.isReal() ? Equality.UNKNOWN : Equality.BYTES;
        }
        String collation = column.collation().name();
        if (collation.equals("binary") || collation.endsWith("_bin")) {
            return Equality.BYTES;
        }
        return PLAIN_COLLATION.matcher(collation).matches() ? Equality.ASCII_IGNORING_CASE : Equality.UNKNOWN;
    }

    /** Whether an update may change the key's value. */
    boolean changes(Cells before, Cells after) {
        for (int column : columns) {
            if (after.mayChange(column, before)) {
                return true;
            }
        }
        return computed;
    }

    /** Whether both images hold the same bytes in all of the key's columns. */
    boolean same(Cells one, Cells other) {
        for (int column : columns) {
            if (!one.has(column) || !other.has(column) || !one.sameValue(column, other)) {
                return false;
            }
        }
        return true;
    }

    /** Adds the key's value in this image to the dependencies. A key with a NULL in it constrains nothing. */
    void trace(Cells image, int mode, Dependencies dependencies) {
        long hash = salt;
        boolean known = !computed;
        for (int i = 0; i < columns.length && known; i++) {
            int column = columns[i];
            if (!image.has(column) || (image.isNull(column) && !definitions[i].nullable())) {
                known = false;
            } else if (image.isNull(column)) {
                return;
            } else {
                boolean ascii = equalities[i] == Equality.ASCII_IGNORING_CASE;
                known = equalities[i] == Equality.BYTES || (ascii && isPrintableAscii(image, column));
                hash = mix(hash, image, column, ascii);
            }
        }
        if (known) {
            dependencies.add(hash, mode);
        } else {
            dependencies.markUnknown();
        }
    }

    /** A number that sorts rows roughly as the key's index does. The image must hold the key. */
    long order(Cells image) {
        int start = image.contentStart(columns[0]);
        int length = Math.min(image.end(columns[0]) - start, Long.BYTES);
        int unused = Long.SIZE - Byte.SIZE * length;
        if (!definitions[0].wire().type().isInteger()) {
            return ByteReader.bigEndian(image.bytes(), start, length) << unused ^ Long.MIN_VALUE;
        }
        long value = ByteReader.littleEndian(image.bytes(), start, length);
        return definitions[0].unsigned() ? value : value << unused >> unused;
    }

    /** Adds a value to a hash. Padding at its end is left out, as comparisons may ignore it. */
    static long mix(long seed, Cells image, int column, boolean ignoreCase) {
        byte[] bytes = image.bytes();
        int start = image.contentStart(column);
        int end = image.end(column);
        while (end > start && (bytes[end - 1] == ' ' || bytes[end - 1] == 0)) {
            end--;
        }
        int caseBit = ignoreCase ? 0x20 : 0;
        long hash = seed;
        for (int i = start; i < end; i++) {
            hash = (hash + ((bytes[i] | caseBit) & 0xFF) + 1) * MULTIPLIER;
        }
        return (hash ^ hash >>> 29) * MULTIPLIER;
    }

    private static boolean isPrintableAscii(Cells image, int column) {
        byte[] bytes = image.bytes();
        for (int i = image.contentStart(column); i < image.end(column); i++) {
            if (bytes[i] < ' ' || bytes[i] > '~') {
                return false;
            }
        }
        return true;
    }
}
