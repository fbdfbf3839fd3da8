package dev.baton.applier.schema.sql;

import static java.util.Objects.requireNonNull;

import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/**
 * What follows a column's name in CREATE TABLE or ALTER TABLE. Names are in lower case, and what the text leaves out is
 * empty. It reads past what it does not know; a caller that needs the whole meaning calls {@link #requireUnderstood}.
 */
public final class ColumnSyntax {
    private static final Set<String> ENDS = Set.of("FIRST", "AFTER", "PARTITION", "REMOVE");
    private static final Set<String> IGNORED = Set.of("SIGNED", "VIRTUAL", "ENFORCED");
    private static final Set<String> IGNORED_WITH_VALUE =
            Set.of("COMMENT", "COLUMN_FORMAT", "STORAGE", "ENGINE_ATTRIBUTE", "SECONDARY_ENGINE_ATTRIBUTE");
    private static final Map<String, String> CHARSET_WORDS =
            Map.of("ASCII", "latin1", "UNICODE", "ucs2", "BYTE", "binary");

    private final SqlText text;
    private final Cursor in;
    private final String type;
    private final List<String> arguments = new ArrayList<>();
    private String charset = "";
    private String collation = "";
    private String srid = "";
    private List<Token> defaultValue = List.of();
    private List<Token> onUpdate = List.of();
    private List<Token> expression = List.of();
    private @Nullable Boolean nullable;
    private boolean saysNotNull;
    private boolean unsigned;
    private boolean binaryCollation;
    private boolean autoIncrement;
    private boolean stored;
    private boolean invisible;
    private boolean primary;
    private boolean unique;
    private @Nullable Reference reference;
    private @Nullable String after;
    private @Nullable String problem;

    /** Reads from the type to the column's place, and leaves the cursor behind that. */
    public ColumnSyntax(SqlText text, Cursor in) {
        this.text = text;
        this.in = in;
        type = typeName();
        if (in.accept("(")) {
            do {
                arguments.add(spelling(value("an argument")));
            } while (in.accept(","));
            if (!in.accept(")")) {
                note("a comma or a closing bracket is missing");
            }
        }
        while (!in.atEnd() && !in.current().in(ENDS)) {
            if (!typeAttribute() && !valueAttribute() && !constraint() && !ignoredAttribute()) {
                note(requireNonNull(in.unknown().getMessage()));
                in.skipTerm();
            }
        }
        after = in.accept("FIRST") ? "" : in.accept("AFTER") ? name("a column") : null;
    }

    /** Takes the words of the type's name, and returns the main one of its synonyms. */
    private String typeName() {
        boolean national = in.accept("NATIONAL");
        String name = name("a type");
        if (national || name.equals("nchar") || name.equals("nvarchar")) {
            charset = "utf8mb3";
        } else if (name.equals("serial")) {
            unsigned = true;
            serial();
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
                in.accept("PRECISION");
                yield name.equals("real") && text.dialect().realIsFloat() ? "float" : "double";
            }
            case "char", "character", "nchar" -> in.accept("VARYING") || in.accept("VARCHAR") ? "varchar" : "char";
            case "nvarchar", "varcharacter" -> "varchar";
            case "long" -> {
                boolean text =
                        in.accept("VARCHAR") || in.accept("CHAR", "VARYING") || in.accept("CHARACTER", "VARYING");
                yield !text && in.accept("VARBINARY") ? "mediumblob" : "mediumtext";
            }
            case "geometrycollection" -> "geomcollection";
            case "sql_tsi_year" -> "year";
            default -> name;
        };
    }

    private boolean typeAttribute() {
        if (in.accept("UNSIGNED") || in.accept("ZEROFILL")) {
            unsigned = true;
        } else if (in.acceptCharset()) {
            charset = name("a character set");
        } else if (CHARSET_WORDS.containsKey(in.current().key())) {
            charset = requireNonNull(CHARSET_WORDS.get(in.take().key()));
        } else if (in.accept("COLLATE")) {
            collation = name("a collation");
        } else if (in.accept("BINARY")) {
            binaryCollation = true;
        } else if (in.accept("SRID")) {
            srid = spelling(value("an SRID"));
        } else if (in.at("VISIBLE") || in.at("INVISIBLE")) {
            invisible = in.take().is("INVISIBLE");
        } else {
            return false;
        }
        return true;
    }

    private boolean valueAttribute() {
        if (in.accept("DEFAULT")) {
            defaultValue = value("the default");
        } else if (in.accept("ON", "UPDATE")) {
            onUpdate = value("a value");
        } else if (in.accept("AS")) {
            expression = value("an expression");
        } else if (in.accept("STORED")) {
            stored = true;
        } else if (in.accept("AUTO_INCREMENT")) {
            autoIncrement = true;
            nullable = false;
        } else if (in.accept("SERIAL", "DEFAULT") && in.accept("VALUE")) {
            serial();
        } else {
            return false;
        }
        return true;
    }

    private boolean constraint() {
        if (in.accept("NOT", "NULL")) {
            saysNotNull = true;
            nullable = false;
        } else if (in.accept("NULL")) {
            nullable = true;
        } else if (in.accept("PRIMARY", "KEY") || in.accept("KEY")) {
            primary = true;
            nullable = false;
        } else if (in.accept("UNIQUE", "KEY") || in.accept("UNIQUE")) {
            unique = true;
        } else if (in.at("REFERENCES") && in.following().isName()) {
            reference = Reference.parse(in);
        } else {
            return false;
        }
        return true;
    }

    private boolean ignoredAttribute() {
        if (in.current().in(IGNORED)) {
            in.take();
        } else if (in.current().in(IGNORED_WITH_VALUE) || in.at("CHECK")) {
            in.take();
            in.accept("=");
            value("a value");
        } else if (in.accept("CONSTRAINT")) {
            in.skipTo(Set.of("CHECK"));
        } else {
            return in.accept("GENERATED", "ALWAYS") || in.accept("NOT", "ENFORCED") || in.accept("NOT", "SECONDARY");
        }
        return true;
    }

    private void serial() {
        autoIncrement = true;
        unique = true;
        nullable = false;
    }

    private List<Token> value(String expected) {
        if (in.atEnd()) {
            note("it ends where " + expected + " should come");
        }
        return in.value();
    }

    private String name(String expected) {
        if (in.atEnd()) {
            note("it ends where " + expected + " should come");
        }
        return in.lowerCaseName();
    }

    private String spelling(List<Token> tokens) {
        return tokens.stream()
                .map(text::spelling)
                .collect(Collectors.joining(
                        tokens.stream().allMatch(token -> token.type() == Token.Type.STRING) ? " " : ""));
    }

    private void note(String found) {
        problem = problem == null ? found : problem;
    }

    /** @throws IllegalArgumentException with a clause that says what was not understood */
    public void requireUnderstood() {
        if (problem != null) {
            throw new IllegalArgumentException(problem);
        }
    }

    /** The main one of its synonyms. */
    public String type() {
        return type;
    }

    /** The lengths in brackets, or the members with their quotes. */
    public List<String> arguments() {
        return List.copyOf(arguments);
    }

    public boolean unsigned() {
        return unsigned;
    }

    /** @param unsaid the answer if the text has none */
    public boolean nullable(boolean unsaid) {
        return nullable == null ? unsaid : nullable;
    }

    /** SHOW CREATE TABLE leaves these words out for an AUTO_INCREMENT column that takes NULL. */
    public boolean saysNotNull() {
        return saysNotNull;
    }

    public String charset() {
        return charset;
    }

    public String collation() {
        return collation;
    }

    /** Whether the attribute BINARY asks for the character set's {@code _bin} collation. */
    public boolean binaryCollation() {
        return binaryCollation;
    }

    public String srid() {
        return srid;
    }

    public List<Token> defaultValue() {
        return defaultValue;
    }

    public List<Token> onUpdate() {
        return onUpdate;
    }

    /** That of a generated column, with its brackets. */
    public List<Token> expression() {
        return expression;
    }

    public boolean stored() {
        return stored;
    }

    public boolean autoIncrement() {
        return autoIncrement;
    }

    public boolean invisible() {
        return invisible;
    }

    public boolean primary() {
        return primary;
    }

    public boolean unique() {
        return unique;
    }

    public @Nullable Reference reference() {
        return reference;
    }

    /** The column that it is put behind, empty for the first place, or null if no place is given. */
    public @Nullable String after() {
        return after;
    }
}
