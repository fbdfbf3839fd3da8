package dev.baton.applier.schema;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static java.nio.charset.StandardCharsets.UTF_8;

import dev.baton.applier.binlog.ColumnType;
import dev.baton.applier.binlog.WireType;
import dev.baton.applier.binlog.value.Decimals;
import dev.baton.applier.error.StopException;
import dev.baton.applier.mysql.Sql;
import dev.baton.applier.schema.ColumnDefinition.Filling;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.function.Function;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Turns a row of information_schema.COLUMNS into a column definition. */
final class ColumnReader {
    /** Of two fields with one label the first counts, and 5.7 skips it. */
    static final String FIELDS = "COLUMN_NAME, DATA_TYPE, COLUMN_TYPE, IS_NULLABLE, CHARACTER_OCTET_LENGTH,"
            + " NUMERIC_PRECISION, NUMERIC_SCALE, DATETIME_PRECISION, COLLATION_NAME,"
            + " COLUMN_DEFAULT IS NULL AS NO_DEFAULT, COLUMN_DEFAULT LIKE 'CURRENT_TIMESTAMP%' AS DEFAULT_NOW,"
            + " COLUMN_DEFAULT, GENERATION_EXPRESSION, EXTRA, /*!80000 SRS_ID, */ NULL AS SRS_ID";

    private static final Pattern MEMBER = Pattern.compile("(x?)(" + Sql.STRING + ")");

    /** Matches overlap, so that a backtick in a string cannot hide a name. */
    private static final Pattern QUOTED_NAME = Pattern.compile("(?=`((?:[^`]|``){1,256})`)");

    private ColumnReader() {}

    static ColumnDefinition read(ResultSet row, Function<String, Collation> collations) throws SQLException {
        String dataType = row.getString("DATA_TYPE");
        String sqlType = new String(row.getBytes("COLUMN_TYPE"), UTF_8);
        boolean listsMembers = dataType.equals("enum") || dataType.equals("set");
        List<String> members = listsMembers ? members(sqlType) : List.of();
        WireType wire = wireType(dataType, row, members.size());
        String collation = row.getString("COLLATION_NAME");
        Filling filling = filling(row);
        String defaultValue = text(row, "COLUMN_DEFAULT");
        boolean real = wire.type().isReal();
        int vectorDimensions = wire.type() == ColumnType.VECTOR ? row.getInt("CHARACTER_OCTET_LENGTH") / 4 : 0;
        return new ColumnDefinition(
                row.getString("COLUMN_NAME"),
                sqlType,
                wire,
                !listsMembers && sqlType.contains(" unsigned"),
                row.getString("IS_NULLABLE").equals("YES"),
                collation == null ? Collation.BINARY : collations.apply(collation),
                real ? row.getInt("NUMERIC_PRECISION") : vectorDimensions,
                real ? row.getObject("NUMERIC_SCALE", Integer.class) : null,
                members,
                row.getObject("SRS_ID", Long.class),
                filling,
                row.getString("EXTRA").contains("on update"),
                members,
                false,
                filling == Filling.CONSTANT ? defaultValue : null,
                namesIn(filling == Filling.EXPRESSION ? defaultValue : text(row, "GENERATION_EXPRESSION")));
    }

    private static @Nullable String text(ResultSet row, String field) throws SQLException {
        byte[] bytes = row.getBytes(field);
        return bytes == null ? null : new String(bytes, UTF_8);
    }

    /** From 8.0 on, the catalog shows each byte of a name in an expression as a character of its own. */
    private static List<String> namesIn(@Nullable String expression) {
        return expression == null
                ? List.of()
                : QUOTED_NAME
                        .matcher(expression)
                        .results()
                        .map(name -> name.group(1).replace("``", "`"))
                        .flatMap(name -> Stream.of(name, new String(name.getBytes(ISO_8859_1), UTF_8)))
                        .distinct()
                        .toList();
    }

    /** Whether the row describes the column that {@code sql_generate_invisible_primary_key} adds. */
    static boolean isGeneratedKey(ResultSet row) throws SQLException {
        return row.getString("COLUMN_NAME").equalsIgnoreCase("my_row_id")
                && row.getString("DATA_TYPE").equals("bigint")
                && row.getString("EXTRA").equals("auto_increment INVISIBLE");
    }

    private static Filling filling(ResultSet row) throws SQLException {
        String extra = row.getString("EXTRA");
        if (extra.contains("auto_increment")) {
            return Filling.AUTO_INCREMENT;
        } else if (extra.contains("VIRTUAL GENERATED")) {
            return Filling.VIRTUAL;
        } else if (extra.contains("STORED GENERATED")) {
            return Filling.STORED;
        } else if (extra.contains("DEFAULT_GENERATED")) {
            return row.getBoolean("DEFAULT_NOW") ? Filling.CURRENT_TIMESTAMP : Filling.EXPRESSION;
        }
        boolean none =
                row.getBoolean("NO_DEFAULT") && row.getString("IS_NULLABLE").equals("NO");
        return none ? Filling.NOTHING : Filling.CONSTANT;
    }

    private static WireType wireType(String dataType, ResultSet row, int members) throws SQLException {
        return switch (dataType) {
            case "tinyint", "smallint", "mediumint", "int", "bigint", "date", "year" ->
                new WireType(named(dataType), 0);
            case "time", "datetime", "timestamp" -> new WireType(named(dataType), row.getInt("DATETIME_PRECISION"));
            case "float" -> new WireType(ColumnType.FLOAT, Float.BYTES);
            case "double" -> new WireType(ColumnType.DOUBLE, Double.BYTES);
            // CREATE TABLE … SELECT can record more digits than the column has.
            case "decimal" ->
                new WireType(
                        ColumnType.DECIMAL,
                        Math.min(row.getInt("NUMERIC_PRECISION"), Decimals.MAX_PRECISION),
                        row.getInt("NUMERIC_SCALE"));
            case "bit" -> new WireType(ColumnType.BIT, row.getInt("NUMERIC_PRECISION"));
            case "char", "binary" -> new WireType(ColumnType.CHAR, row.getInt("CHARACTER_OCTET_LENGTH"));
            case "varchar", "varbinary" -> new WireType(ColumnType.VARCHAR, row.getInt("CHARACTER_OCTET_LENGTH"));
            case "tinyblob", "tinytext" -> new WireType(ColumnType.BLOB, 1);
            case "blob", "text" -> new WireType(ColumnType.BLOB, 2);
            case "mediumblob", "mediumtext" -> new WireType(ColumnType.BLOB, 3);
            case "longblob", "longtext" -> new WireType(ColumnType.BLOB, 4);
            case "enum", "set" -> WireType.ofMembers(named(dataType), members);
            case "json", "vector" -> new WireType(named(dataType), 4);
            case "geometry",
                    "point",
                    "linestring",
                    "polygon",
                    "multipoint",
                    "multilinestring",
                    "multipolygon",
                    "geomcollection",
                    "geometrycollection" -> new WireType(ColumnType.GEOMETRY, 4);
            default ->
                throw new StopException(
                        "Column " + row.getString("COLUMN_NAME") + " of " + row.getString("TABLE_NAME")
                                + " has the type " + dataType + " on the target, which baton does not know.",
                        "Change its type, or filter the table out.");
        };
    }

    private static ColumnType named(String dataType) {
        return ColumnType.valueOf(dataType.toUpperCase(Locale.ROOT));
    }

    /** Reads the labels of {@code enum('a','it''s')}. A binary one that is not UTF-8 keeps the form {@code x'ff'}. */
    private static List<String> members(String sqlType) {
        List<String> members = new ArrayList<>();
        for (Matcher label = MEMBER.matcher(sqlType); label.find(); ) {
            members.add(label.group(1).isEmpty() ? Sql.unquoteString(label.group(2)) : label.group());
        }
        return List.copyOf(members);
    }
}
