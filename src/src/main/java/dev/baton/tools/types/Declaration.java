package dev.baton.tools.types;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;

import dev.baton.applier.binlog.ByteSink;
import dev.baton.applier.binlog.ColumnType;
import dev.baton.applier.plan.types.ConversionRules;
import dev.baton.applier.plan.types.TypedValues;
import dev.baton.applier.schema.Collation;
import dev.baton.applier.schema.ColumnDefinition;
import dev.baton.applier.schema.ColumnDefinition.Filling;
import dev.baton.applier.schema.sql.ColumnSyntax;
import dev.baton.applier.schema.sql.Cursor;
import dev.baton.applier.schema.sql.SqlText;
import dev.baton.applier.schema.sql.Token;
import dev.baton.applier.schema.types.BuiltInCharsets;
import dev.baton.applier.schema.types.DataType;
import java.util.List;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/**
 * A column as it is written in CREATE TABLE, without its name.
 *
 * @param defaultValue as typed, if it has a constant one
 */
public record Declaration(ColumnDefinition column, @Nullable String defaultValue) {
    private static final Pattern OLD_LAYOUT =
            Pattern.compile("(?i)^\\s*(pre-5\\.6\\s|old[\\s_])|/\\* 5\\.5 binary format \\*/");
    private static final Collation USUAL_COLLATION = requireNonNull(BuiltInCharsets.defaultOf("utf8mb4"));

    /** @throws IllegalArgumentException saying what is wrong with the text */
    public static Declaration parse(String text) {
        return parse("c", text, USUAL_COLLATION, true);
    }

    /** A column with another type. Its name stays, and so do its character set and nullability unless the text has them. */
    public static ColumnDefinition retype(ColumnDefinition old, String text) {
        Collation collation = old.collation().equals(Collation.BINARY) ? USUAL_COLLATION : old.collation();
        return parse(old.name(), text, collation, old.nullable()).column();
    }

    /** What the server stores for a NULL that the column refuses, or null if that is no constant. */
    public byte @Nullable [] valueForNull() {
        if (defaultValue != null) {
            boolean constant = SqlText.isString(defaultValue) || defaultValue.matches("[-+.\\d].*");
            return constant ? TypedValues.encode(column, defaultValue) : null;
        }
        return column.wire().type() == ColumnType.ENUM
                ? new ByteSink().littleEndian(1, column.wire().size()).toArray()
                : ConversionRules.zeroValue(column);
    }

    public static ColumnDefinition column(String name, String text) {
        return parse(name, text, USUAL_COLLATION, true).column();
    }

    /** What depends on the character set is left to {@link #retype}. */
    public static void checkSyntax(String text) {
        parse("c", text, Collation.BINARY, true);
    }

    private static Declaration parse(String name, String typed, Collation collation, boolean nullable) {
        String current = OLD_LAYOUT.matcher(typed).replaceAll("");
        SqlText text = new SqlText(current);
        Cursor in = text.cursor();
        ColumnSyntax column = new ColumnSyntax(text, in);
        try {
            column.requireUnderstood();
            if (!in.atEnd()) {
                throw in.unknown();
            }
            DataType data = DataType.of(
                    column.type(),
                    column.arguments(),
                    DataType.collationOf(column, collation, USUAL_COLLATION),
                    column.unsigned(),
                    !current.equals(typed));
            return of(name, column, data, text, column.nullable(nullable));
        } catch (IllegalArgumentException e) {
            throw new IllegalArgumentException("'" + typed + "' is no column type: " + e.getMessage() + ".", e);
        }
    }

    private static Declaration of(String name, ColumnSyntax column, DataType data, SqlText text, boolean nullable) {
        Long srid = column.srid().isEmpty()
                ? null
                : Long.valueOf(DataType.number(column.srid(), 0, Integer.MAX_VALUE, "an SRID"));
        if (srid != null && data.wire().type() != ColumnType.GEOMETRY) {
            throw new IllegalArgumentException("only a geometry has an SRID");
        }
        List<Token> value = column.defaultValue();
        Filling filling = nullable || !value.isEmpty() ? Filling.CONSTANT : Filling.NOTHING;
        return new Declaration(
                data.column(name, column.unsigned(), nullable, srid, filling),
                value.isEmpty() ? null : new String(text.bytesOf(value), UTF_8));
    }
}
