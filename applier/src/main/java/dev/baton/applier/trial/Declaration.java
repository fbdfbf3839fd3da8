package dev.baton.applier.trial;

import static java.util.Objects.requireNonNull;

import dev.baton.applier.binlog.ByteSink;
import dev.baton.applier.binlog.ColumnType;
import dev.baton.applier.schema.Collation;
import dev.baton.applier.schema.ColumnDefinition;
import dev.baton.applier.schema.ColumnDefinition.Filling;
import dev.baton.applier.types.BuiltInCharsets;
import dev.baton.applier.types.ColumnRules;
import java.util.List;
import java.util.Locale;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * A column as it is written in CREATE TABLE, without its name.
 *
 * @param defaultValue as typed, if it has a constant one
 */
public record Declaration(ColumnDefinition column, @Nullable String defaultValue) {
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
            boolean constant = Words.isQuoted(defaultValue) || !Character.isLetter(defaultValue.charAt(0));
            return constant ? TypedValues.encode(column, defaultValue) : null;
        }
        return column.wire().type() == ColumnType.ENUM
                ? new ByteSink().littleEndian(1, column.wire().size()).toArray()
                : ColumnRules.zeroValue(column);
    }

    public static ColumnDefinition column(String name, String text) {
        return parse(name, text, USUAL_COLLATION, true).column();
    }

    /** What depends on the character set is left to {@link #retype}. */
    public static void checkSyntax(String text) {
        parse("c", text, Collation.BINARY, true);
    }

    private static Declaration parse(String name, String text, Collation collation, boolean nullable) {
        try {
            return new Parser(new Words(text), collation, nullable).parse(name);
        } catch (IllegalArgumentException e) {
            throw new IllegalArgumentException("'" + text + "' is no column type: " + e.getMessage() + ".", e);
        }
    }

    private static final class Parser {
        private final Words words;
        private Collation collation;
        private boolean nullable;
        private boolean unsigned;
        private boolean oldLayout;
        private @Nullable Long srid;
        private @Nullable String defaultValue;

        Parser(Words words, Collation collation, boolean nullable) {
            this.words = words;
            this.collation = collation;
            this.nullable = nullable;
        }

        Declaration parse(String name) {
            oldLayout = words.skip("pre-5.6") || words.skip("old");
            String type = typeName();
            List<String> arguments = words.arguments();
            while (!words.atEnd()) {
                attribute();
            }
            DataType data = DataType.of(type, arguments, collation, unsigned, oldLayout);
            if (srid != null && data.wire().type() != ColumnType.GEOMETRY) {
                throw new IllegalArgumentException("only a geometry has an SRID");
            }
            Filling filling = nullable || defaultValue != null ? Filling.CONSTANT : Filling.NOTHING;
            return new Declaration(
                    new ColumnDefinition(
                            name,
                            data.sqlType(),
                            data.wire(),
                            unsigned,
                            nullable,
                            data.collation(),
                            data.precision(),
                            data.scale(),
                            data.members(),
                            srid,
                            filling,
                            false),
                    defaultValue);
        }

        /** Takes the words of the type's name, and returns the main one of its synonyms. */
        private String typeName() {
            boolean national = words.skip("national");
            String name = words.take("a type").toLowerCase(Locale.ROOT);
            if (name.startsWith("old_")) {
                oldLayout = true;
                name = name.substring("old_".length());
            } else if (national || name.equals("nchar") || name.equals("nvarchar")) {
                collation = charset("utf8mb3");
            } else if (name.equals("serial")) {
                unsigned = true;
                nullable = false;
            }
            return switch (name) {
                case "bool", "boolean", "int1" -> "tinyint";
                case "int2" -> "smallint";
                case "int3", "middleint" -> "mediumint";
                case "integer", "int4" -> "int";
                case "int8", "serial" -> "bigint";
                case "dec", "numeric", "fixed" -> "decimal";
                case "float4" -> "float";
                case "real", "float8", "double" -> {
                    words.skip("precision");
                    yield "double";
                }
                case "char", "character", "nchar" -> words.skip("varying") ? "varchar" : "char";
                case "nvarchar" -> "varchar";
                case "geometrycollection" -> "geomcollection";
                default -> name;
            };
        }

        private void attribute() {
            if (words.skip("unsigned") || words.skip("zerofill")) {
                unsigned = true;
            } else if (words.skip("character", "set") || words.skip("charset")) {
                collation = charset(name("a character set"));
            } else if (words.skip("collate")) {
                String name = name("a collation");
                collation = known(BuiltInCharsets.named(name), "collation " + name);
            } else if (words.skip("not", "null") || words.skip("primary", "key")) {
                nullable = false;
            } else if (words.skip("null")) {
                nullable = true;
            } else if (words.skip("default")) {
                defaultValue = words.take("the default");
                words.arguments();
            } else if (words.skip("srid")) {
                srid = (long) DataType.number(words.take("an SRID"), 0, Integer.MAX_VALUE, "an SRID");
            } else if (words.skip("/* 5.5 binary format */")) {
                oldLayout = true;
            } else if (words.skip("comment") || words.skip("on", "update")) {
                words.take("a value");
                words.arguments();
            } else if (Stream.of("signed", "binary", "auto_increment", "invisible")
                    .noneMatch(words::skip)) {
                throw new IllegalArgumentException("baton does not know " + words.take("more") + " there");
            }
        }

        private String name(String expected) {
            return Words.unquoted(words.take(expected)).toLowerCase(Locale.ROOT);
        }

        private static Collation charset(String name) {
            return known(BuiltInCharsets.defaultOf(name), "character set " + name);
        }

        private static Collation known(@Nullable Collation collation, String what) {
            if (collation == null) {
                throw new IllegalArgumentException("MySQL has no " + what);
            }
            return collation;
        }
    }
}
