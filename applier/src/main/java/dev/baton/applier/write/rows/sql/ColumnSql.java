package dev.baton.applier.write.rows.sql;

import static dev.baton.applier.binlog.ByteReader.bigEndian;
import static dev.baton.applier.binlog.ByteReader.littleEndian;

import dev.baton.applier.binlog.ByteReader;
import dev.baton.applier.binlog.ByteSink;
import dev.baton.applier.binlog.Cells;
import dev.baton.applier.binlog.ColumnType;
import dev.baton.applier.binlog.WireType;
import dev.baton.applier.binlog.value.Decimals;
import dev.baton.applier.binlog.value.Temporals;
import dev.baton.applier.error.StopException;
import dev.baton.applier.mysql.Sql;
import dev.baton.applier.schema.ColumnDefinition;
import dev.baton.applier.schema.ColumnDefinition.Filling;
import dev.baton.filters.TableName;
import java.util.Arrays;

/** Writes one column's values, and conditions on them, as SQL. */
final class ColumnSql {
    private final TableName table;
    private final int index;
    private final ColumnDefinition definition;
    private final WireType wire;
    private final String name;
    private final boolean isBinary;
    private final Storable storable;

    ColumnSql(TableName table, int index, ColumnDefinition definition) {
        this.table = table;
        this.index = index;
        this.definition = definition;
        wire = definition.wire();
        name = Sql.name(definition.name());
        isBinary = definition.collation().charset().equals("binary");
        storable = new Storable(definition);
    }

    int index() {
        return index;
    }

    ColumnDefinition definition() {
        return definition;
    }

    ColumnType type() {
        return wire.type();
    }

    /** Quoted. */
    String name() {
        return name;
    }

    /** Appends the value for storing it, or stops replication if SQL cannot. */
    void store(ByteSink out, Cells cells) {
        try {
            if (cells.isNull(index)) {
                out.text(definition.nullable() ? "NULL" : hasDefault() ? "DEFAULT" : zero());
            } else if (type().isReal()) {
                Literals.real(out, storable.real(real(cells)));
            } else {
                storable.check(cells.bytes(), cells.contentStart(index), cells.end(index));
                value(out, cells);
            }
        } catch (UnstorableException e) {
            throw refusal(e);
        }
    }

    /** Appends the assignments that apply the image's JSON changes, each with a comma behind it. */
    void storeDiffs(ByteSink out, Cells cells) {
        try {
            JsonDiffs.assignments(out, name, cells.bytes(), cells.contentStart(index), cells.end(index));
        } catch (UnstorableException e) {
            throw refusal(e);
        }
    }

    /** What a replica stores in a NOT NULL column that gets no value and has no default. */
    String zero() {
        return switch (type()) {
            case CHAR, VARCHAR, BLOB, VECTOR -> "''";
            case ENUM -> "1";
            case JSON -> "CAST(_utf8mb4'null' AS JSON)";
            case GEOMETRY -> throw refusal(new UnstorableException(Storable.EMPTY_GEOMETRY));
            default -> "0";
        };
    }

    /** Whether the value is the ENUM's error value, which no strict {@code sql_mode} stores. */
    boolean isEnumZero(Cells cells) {
        return type() == ColumnType.ENUM && cells.has(index) && !cells.isNull(index) && number(cells) == 0;
    }

    /** Appends a condition that compares as an index does, by the column's collation. */
    void matchKey(ByteSink out, Cells cells) {
        boolean signOverflows = type() == ColumnType.SET && wire.size() == Long.BYTES;
        out.text(signOverflows ? "CAST(" + name + " AS UNSIGNED)" : name).text("<=>");
        sought(out, cells);
    }

    /** Appends a condition that compares the first characters, as an index on a prefix does. */
    void matchPrefix(ByteSink out, Cells cells, int characters) {
        ByteSink start = new ByteSink().text("LEFT(CONVERT(");
        sought(start, cells);
        start.text(" USING " + Sql.name(definition.collation().charset()) + ") COLLATE "
                + Sql.name(definition.collation().name()) + "," + characters + ")");
        out.text("LEFT(" + name + "," + characters + ")<=>").bytes(start.toArray());
        // This half lets the server use the index. It may match more, so wildcards in the value do no harm.
        out.text(" AND " + name + " LIKE CONCAT(REPLACE(RTRIM(")
                .bytes(start.toArray())
                .text("),_ascii'!',_ascii'_'),_ascii'%') ESCAPE _ascii'!'");
    }

    /** Appends a condition that holds only for the very same bytes. */
    void matchExactly(ByteSink out, Cells cells) {
        // A VECTOR refuses comparison even with NULL.
        if (cells.isNull(index) && type() != ColumnType.VECTOR) {
            matchKey(out, cells);
            return;
        }
        switch (type()) {
            case CHAR, VARCHAR, BLOB -> {
                // This half lets the server use an index.
                if (isBinary || (type() != ColumnType.BLOB && storable.isComparable(cells, index))) {
                    matchKey(out, cells);
                    out.text(isBinary ? "" : " AND ");
                }
                if (!isBinary) {
                    matchBytes(out, cells);
                }
            }
            case GEOMETRY, VECTOR -> matchBytes(out, cells);
            case JSON -> matchJson(out, name, cells);
            case FLOAT, DOUBLE -> {
                matchKey(out, cells);
                if (real(cells) == 0) {
                    // 0 equals -0, but they lie on different sides of this function's cut.
                    out.text(" AND ATAN2(" + name + ",-1)" + (1 / real(cells) < 0 ? "<0" : ">0"));
                }
            }
            default -> matchKey(out, cells);
        }
    }

    /** Appends a condition that the document has the image's value and text. */
    void matchJson(ByteSink out, String document, Cells cells) {
        sought(out.text(document + "<=>"), cells);
        sought(out.text(" AND CAST(" + document + " AS BINARY)<=>CAST("), cells);
        out.text(" AS BINARY)");
    }

    /** Appends the value for a comparison. */
    void sought(ByteSink out, Cells cells) {
        try {
            if (!cells.isNull(index)) {
                value(out, cells);
            } else if (!definition.nullable() && definition.filling() == Filling.CONSTANT) {
                out.text("DEFAULT(" + name + ")");
            } else {
                out.text(definition.nullable() || hasDefault() ? "NULL" : zero());
            }
        } catch (UnstorableException e) {
            throw refusal(e);
        }
    }

    private void matchBytes(ByteSink out, Cells cells) {
        sought(out.text("CAST(" + name + " AS BINARY)<=>"), cells);
    }

    private boolean hasDefault() {
        return definition.filling() != Filling.NOTHING && definition.filling() != Filling.AUTO_INCREMENT;
    }

    /** ENUM, SET, BIT and YEAR go as numbers: a string could be taken for a label, and YEAR '0' is 2000. */
    private void value(ByteSink out, Cells cells) {
        byte[] bytes = cells.bytes();
        int start = cells.contentStart(index);
        int length = cells.end(index) - start;
        switch (type()) {
            case TINYINT, SMALLINT, MEDIUMINT, INT, BIGINT -> {
                if (definition.unsigned()) {
                    Literals.unsigned(out, number(cells));
                } else {
                    Literals.signed(out, ByteReader.signedLittleEndian(bytes, start, length));
                }
            }
            case ENUM, SET -> Literals.unsigned(out, number(cells));
            case BIT -> Literals.unsigned(out, bigEndian(bytes, start, length));
            case YEAR -> Literals.unsigned(out, Temporals.readYear(bytes[start]));
            case FLOAT, DOUBLE -> Literals.real(out, real(cells));
            case DECIMAL ->
                out.text(Decimals.read(bytes, start, wire.size(), wire.scale()).toPlainString());
            case DATE, TIME, DATETIME, TIMESTAMP, OLD_TIME, OLD_DATETIME, OLD_TIMESTAMP ->
                Literals.temporal(out, type(), Temporals.read(wire, bytes, start));
            case JSON -> JsonSql.document(out, bytes, start, start + length);
            case CHAR, VARCHAR, BLOB, GEOMETRY, VECTOR -> {
                if (type() == ColumnType.CHAR && isBinary && length < wire.size()) {
                    // An image leaves out BINARY's padding, but a comparison counts it.
                    byte[] padded = Arrays.copyOf(Arrays.copyOfRange(bytes, start, start + length), wire.size());
                    Literals.string(out, padded, 0, padded.length);
                } else {
                    Literals.string(out, bytes, start, start + length);
                }
            }
        }
    }

    private long number(Cells cells) {
        return littleEndian(cells.bytes(), cells.start(index), cells.end(index) - cells.start(index));
    }

    /** A FLOAT is widened: its own shortest text would be rounded twice. */
    private double real(Cells cells) {
        long bits = number(cells);
        return type() == ColumnType.FLOAT ? Float.intBitsToFloat((int) bits) : Double.longBitsToDouble(bits);
    }

    private StopException refusal(UnstorableException e) {
        return new StopException(
                "Column " + name + " of " + Sql.name(table) + " would get " + e.getMessage()
                        + ", which plain SQL cannot store.",
                TableSql.USE_ROWS_WRITER);
    }
}
