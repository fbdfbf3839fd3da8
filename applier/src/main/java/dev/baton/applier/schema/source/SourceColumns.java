package dev.baton.applier.schema.source;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.baton.applier.binlog.ColumnType;
import dev.baton.applier.binlog.WireType;
import dev.baton.applier.schema.Collation;
import dev.baton.applier.schema.ColumnDefinition.Filling;
import dev.baton.applier.schema.source.SourceTable.Column;
import dev.baton.applier.schema.sql.ColumnSyntax;
import dev.baton.applier.schema.sql.Dialect;
import dev.baton.applier.schema.sql.LoggedStatement;
import dev.baton.applier.schema.types.BuiltInCharsets;
import dev.baton.applier.schema.types.DataType;
import dev.baton.applier.schema.types.Encodings;
import java.util.Arrays;
import java.util.HexFormat;
import java.util.List;
import java.util.Locale;
import java.util.Set;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/** What the server makes of a column's definition. A failure is an {@link IllegalArgumentException}. */
final class SourceColumns {
    private static final Pattern HEX = Pattern.compile("[xX] ?'((?:\\p{XDigit}{2})*+)'");
    private static final long MAXDB = 1 << 12;

    private SourceColumns() {}

    /** @param converts whether the table's collation overrides the column's own, as under CONVERT TO */
    static Column of(String name, ColumnSyntax syntax, LoggedStatement statement, Collation table, boolean converts) {
        syntax.requireUnderstood();
        Collation own = DataType.collationOf(syntax, table, collation(statement.utf8mb4Collation()));
        Collation collation = converts && !own.equals(Collation.BINARY) ? table : own;
        if (converts && syntax.binaryCollation()) {
            throw new IllegalArgumentException(
                    "it both converts the table and gives " + name + " the attribute BINARY");
        }
        List<String> arguments = showsBytes(collation)
                ? syntax.arguments().stream().map(SourceColumns::withoutHex).toList()
                : syntax.arguments();
        DataType type = DataType.of(syntax.type(), arguments, collation, syntax.unsigned(), false);
        if (converts && type.wire().type() == ColumnType.BLOB) {
            // The server may then choose another size than the one that is named.
            throw new IllegalArgumentException(
                    "it both converts the table and defines the TEXT or BLOB column " + name);
        }
        boolean timestamp = type.wire().type() == ColumnType.TIMESTAMP;
        Dialect dialect = statement.text().dialect();
        if (timestamp && (dialect.sqlMode() & MAXDB) != 0) {
            throw new IllegalArgumentException("it has a TIMESTAMP under sql_mode MAXDB");
        }
        for (String member : type.members()) {
            boolean asBytes =
                    collation.equals(Collation.BINARY) && !dialect.charset().startsWith("utf8");
            if (!isAscii(member)
                    && (asBytes
                            || dialect.charset().equals("binary")
                            || member.contains("\uFFFD")
                            || BuiltInCharsets.INSTANCE.encode(collation, member) == null)) {
                throw new IllegalArgumentException(
                        "a member of " + name + " is not text in the column's character set");
            }
        }
        Filling filling = syntax.autoIncrement() ? Filling.AUTO_INCREMENT : Filling.CONSTANT;
        return new Column(
                name,
                withCollation(type, type.collation(), syntax.unsigned()),
                syntax.unsigned(),
                syntax.nullable(!timestamp || statement.explicitTimestamps()),
                syntax.invisible(),
                syntax.expression().isEmpty() ? filling : syntax.stored() ? Filling.STORED : Filling.VIRTUAL,
                statement.text().namesIn(syntax.expression()));
    }

    /** A member in hexadecimal becomes its text. One that is not UTF-8 keeps the form {@code x'ff'}, as in the catalog. */
    private static String withoutHex(String argument) {
        byte[] bytes = hexBytes(argument);
        if (bytes == null) {
            return argument;
        }
        return quoted(
                isUtf8(bytes) ? new String(bytes, UTF_8) : "x'" + HexFormat.of().formatHex(bytes) + "'");
    }

    /** A member as a table map has it, or null if the character set lacks one of its characters. */
    static byte @Nullable [] bytesOf(String member, Collation collation) {
        return isHex(member, collation) ? hexBytes(member) : BuiltInCharsets.INSTANCE.encode(collation, member);
    }

    private static boolean isHex(String member, Collation collation) {
        byte[] bytes = showsBytes(collation) ? hexBytes(member) : null;
        return bytes != null && !isUtf8(bytes);
    }

    /** In these the catalog shows a member that is not UTF-8 as its bytes. CONVERT TO can leave such a one in utf8mb3. */
    private static boolean showsBytes(Collation collation) {
        return collation.equals(Collation.BINARY) || collation.charset().equals("utf8mb3");
    }

    private static byte @Nullable [] hexBytes(String text) {
        Matcher hex = HEX.matcher(text);
        return hex.matches() ? HexFormat.of().parseHex(hex.group(1)) : null;
    }

    private static boolean isUtf8(byte[] bytes) {
        return Arrays.equals(new String(bytes, UTF_8).getBytes(UTF_8), bytes);
    }

    /** The column after CONVERT TO CHARACTER SET. */
    static Column converted(Column column, Collation collation) {
        DataType type = column.type();
        if (type.collation().equals(Collation.BINARY)) {
            return column;
        }
        // The server keeps the members' bytes, and reads them in the new character set.
        boolean keepsMeaning = type.collation().charset().equals(collation.charset())
                || (type.members().stream().allMatch(member -> isSurelyAscii(member, type.collation()))
                        && !isWide(collation)
                        && !isWide(type.collation()));
        if (!type.members().isEmpty() && !keepsMeaning) {
            throw new IllegalArgumentException("it converts the members of " + column.name());
        }
        return column.withType(withCollation(type, collation, false));
    }

    /** The type that holds as many characters in this collation, in the one spelling that each type has here. */
    private static DataType withCollation(DataType type, Collation collation, boolean unsigned) {
        WireType wire = type.wire();
        boolean binary = collation.equals(Collation.BINARY);
        String name = wire.type().name().toLowerCase(Locale.ROOT);
        List<String> length = List.of(Long.toString(Math.min(characters(type), Integer.MAX_VALUE)));
        List<String> size = wire.size() == 0 ? List.of() : List.of(Integer.toString(wire.size()));
        return switch (wire.type()) {
            case CHAR, VARCHAR ->
                DataType.of(binary ? name.replace("char", "binary") : name, length, collation, unsigned, false);
            case BLOB -> DataType.of(binary ? "blob" : "text", length, collation, unsigned, false);
            case ENUM, SET -> members(wire, type.members(), collation);
            case BIT, TIME, DATETIME, TIMESTAMP -> DataType.of(name, size, collation, unsigned, false);
            default -> type;
        };
    }

    static DataType withMembers(DataType type, List<String> members) {
        return members(type.wire(), members, type.collation());
    }

    private static DataType members(WireType wire, List<String> members, Collation collation) {
        List<String> arguments = members.stream().map(SourceColumns::quoted).toList();
        String name = wire.type().name().toLowerCase(Locale.ROOT);
        DataType type = DataType.of(name, arguments, collation, false, false);
        String sqlType = members.stream()
                .map(member -> isHex(member, collation) ? member : quoted(member))
                .collect(Collectors.joining(",", name + "(", ")"));
        return new DataType(sqlType, type.wire(), collation, type.precision(), type.scale(), type.members());
    }

    /** How many characters a string holds; 0 for other types. */
    static long characters(DataType type) {
        WireType wire = type.wire();
        return wire.type().isString() ? wire.maxBytes() / type.collation().maxCharacterBytes() : 0;
    }

    static Collation collation(int id) {
        return BuiltInCharsets.INSTANCE.collation(id);
    }

    private static String quoted(String member) {
        return Dialect.typed().string(member);
    }

    private static boolean isAscii(String text) {
        return text.chars().allMatch(c -> c < 0x80);
    }

    /** Where the catalog does not show bytes, it shows a member as empty if they are invalid. */
    private static boolean isSurelyAscii(String member, Collation collation) {
        return isAscii(member)
                && !isHex(member, collation)
                && (!member.isEmpty() || showsBytes(collation) || Encodings.takesAnyBytes(collation));
    }

    private static boolean isWide(Collation collation) {
        return Set.of("ucs2", "utf16", "utf16le", "utf32").contains(collation.charset());
    }
}
