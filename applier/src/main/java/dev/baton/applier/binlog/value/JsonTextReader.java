package dev.baton.applier.binlog.value;

import static java.nio.charset.StandardCharsets.US_ASCII;
import static java.nio.charset.StandardCharsets.UTF_8;

import com.fasterxml.jackson.core.JsonFactory;
import com.fasterxml.jackson.core.JsonParser;
import com.fasterxml.jackson.core.JsonToken;
import com.fasterxml.jackson.core.StreamReadConstraints;
import com.fasterxml.jackson.core.json.JsonReadFeature;
import dev.baton.applier.binlog.ByteSink;
import dev.baton.applier.binlog.ColumnType;
import dev.baton.applier.error.StopException;
import java.io.IOException;
import java.math.BigDecimal;
import java.util.ArrayList;
import java.util.Base64;
import java.util.List;
import java.util.StringJoiner;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/**
 * Reads a JSON document as the server prints it. That text does not tell a decimal from a double or a date from a
 * string, and no query returns the stored bytes. So a second expression lists each value's type, as one digit.
 */
public final class JsonTextReader {
    /** What JSON_TYPE calls the types that text hides. A digit is a place in this list, and 0 is any other type. */
    private enum Hidden {
        NONE,
        DECIMAL,
        UNSIGNED_INTEGER,
        DATE,
        TIME,
        DATETIME,
        TIMESTAMP,
        BLOB,
        BIT,
        OPAQUE,
        /** 5.7 prints a whole one as an integer. */
        DOUBLE
    }

    private static final List<Hidden> BY_DIGIT = List.of(Hidden.values());
    /** Without JSON_TABLE, a document's values are counted with so many hexadecimal digits. */
    private static final int INDEX_DIGITS = 5;

    private static final Pattern OPAQUE = Pattern.compile("(?s)base64:type(\\d+):(.*)");

    /** The server's own limits are the only ones. */
    private static final JsonFactory PARSERS = JsonFactory.builder()
            .disable(JsonFactory.Feature.CANONICALIZE_FIELD_NAMES)
            // 5.7 leaves the line breaks of base64 as they are.
            .enable(JsonReadFeature.ALLOW_UNESCAPED_CONTROL_CHARS)
            .streamReadConstraints(StreamReadConstraints.builder()
                    .maxStringLength(Integer.MAX_VALUE)
                    .maxNameLength(Integer.MAX_VALUE)
                    .build())
            .build();

    private record Parsed(JsonToken token, String text, List<byte[]> keys, List<Parsed> children) {}

    private final byte @Nullable [] types;
    private int nextMember = 1;
    private int nextElement;

    private JsonTextReader(byte @Nullable [] types) {
        this.types = types;
        nextElement = types == null ? 0 : new String(types, US_ASCII).indexOf(',') + 1;
    }

    /**
     * The SQL for the types: the root's, those of all members, a comma, and those of all array elements.
     *
     * @param hasJsonTable false for 5.7, where the query must have the columns of {@link #partsOf}
     */
    public static String typesOf(String column, boolean hasJsonTable) {
        String members = hasJsonTable ? listed(column, "$**.*") : counted(column + "_members");
        String elements = hasJsonTable ? listed(column, "$**[*]") : counted(column + "_elements");
        return "CONCAT(%s,IFNULL((%s),''),',',IFNULL((%s),''))".formatted(digit(column), members, elements);
    }

    /** The SQL for two columns, named after {@code alias}: an array of all members, and one of all array elements. */
    public static String partsOf(String column, String alias) {
        return "JSON_EXTRACT(%1$s,'$**.*') AS %2$s_members,JSON_EXTRACT(%1$s,'$**[*]') AS %2$s_elements"
                .formatted(column, alias);
    }

    private static String digit(String value) {
        StringJoiner digit = new StringJoiner("','", "CHAR(48+FIELD(JSON_TYPE(" + value + "),'", "'))");
        BY_DIGIT.stream().skip(1).forEach(type -> digit.add(type.name().replace('_', ' ')));
        return digit.toString();
    }

    private static String listed(String column, String path) {
        return "SELECT GROUP_CONCAT(%s SEPARATOR '') FROM JSON_TABLE(%s,'%s' COLUMNS(v JSON PATH '$')) AS part"
                .formatted(digit("v"), column, path);
    }

    /** Each digit of an index is a table, and has a condition of its own, so that a short array costs little. */
    private static String counted(String array) {
        StringJoiner tables = new StringJoiner(" STRAIGHT_JOIN ");
        StringJoiner within = new StringJoiner(" AND ");
        StringJoiner index = new StringJoiner("+");
        for (int place = INDEX_DIGITS - 1; place >= 0; place--) {
            long unit = 1L << (4 * place);
            tables.add(IntStream.range(0, 16)
                    .mapToObj(digit -> "SELECT " + digit * unit + " n")
                    .collect(Collectors.joining(" UNION ALL ", "(", ") d" + place)));
            within.add(index.add("d" + place + ".n") + "<JSON_LENGTH(" + array + ")");
        }
        String value = "JSON_EXTRACT(%s,CONCAT('$[',%s,']'))".formatted(array, index);
        return "SELECT GROUP_CONCAT(%s ORDER BY %s SEPARATOR '') FROM %s WHERE %s"
                .formatted(digit(value), index, tables, within);
    }

    /** Appends the document's binary form. */
    public static void transcribe(byte[] text, byte @Nullable [] types, ByteSink out) {
        read(text, types).write(out);
    }

    private static JsonValue read(byte[] text, byte @Nullable [] types) {

        try (JsonParser parser = PARSERS.createParser(text)) {
            parser.nextToken();
            JsonTextReader reader = new JsonTextReader(types);
            return reader.typed(parse(parser), reader.typeAt(0));
        } catch (IOException | IllegalArgumentException | IndexOutOfBoundsException e) {
            throw new StopException(
                    "the server prints a JSON document that cannot be read back.",
                    "Find it with JSON_VALID(CAST(column AS CHAR)) and repair it, or filter the table out.");
        }
    }

    private static Parsed parse(JsonParser parser) throws IOException {
        JsonToken token = parser.currentToken();
        if (token.isScalarValue()) {
            return new Parsed(token, parser.getText(), List.of(), List.of());
        }
        Parsed container = new Parsed(token, "", new ArrayList<>(), new ArrayList<>());
        while (!parser.nextToken().isStructEnd()) {
            if (token == JsonToken.START_OBJECT) {
                container.keys.add(parser.currentName().getBytes(UTF_8));
                parser.nextToken();
            }
            container.children.add(parse(parser));
        }
        return container;
    }

    private Hidden typeAt(int place) {
        return types == null ? Hidden.NONE : BY_DIGIT.get(types[place] - '0');
    }

    /** The server lists a container's children together, and then goes into each in turn. */
    private JsonValue typed(Parsed value, Hidden type) {
        if (value.token.isScalarValue()) {
            return scalar(value, type);
        }
        boolean isObject = value.token == JsonToken.START_OBJECT;
        int first = isObject ? nextMember : nextElement;
        nextMember += isObject ? value.children.size() : 0;
        nextElement += isObject ? 0 : value.children.size();
        List<JsonValue> children = new ArrayList<>(value.children.size());
        for (Parsed child : value.children) {
            children.add(typed(child, typeAt(first + children.size())));
        }
        return JsonValue.container(isObject, value.keys, children);
    }

    private JsonValue scalar(Parsed value, Hidden type) {
        String text = value.text;
        return switch (type) {
            case NONE -> plain(value);
            case DOUBLE -> JsonValue.real(Double.parseDouble(text));
            case DECIMAL -> JsonValue.decimal(new BigDecimal(text));
            case UNSIGNED_INTEGER -> JsonValue.whole(Long.parseUnsignedLong(text), true);
            case DATE, TIME, DATETIME, TIMESTAMP ->
                JsonValue.temporal(
                        ColumnType.valueOf(type.name()), Temporal.parse(text.getBytes(US_ASCII), type != Hidden.TIME));
            case BLOB, BIT, OPAQUE -> {
                Matcher parts = OPAQUE.matcher(text);
                if (!parts.matches()) {
                    throw new IllegalArgumentException();
                }
                yield JsonValue.opaque(
                        Integer.parseInt(parts.group(1)),
                        Base64.getMimeDecoder().decode(parts.group(2)));
            }
        };
    }

    private JsonValue plain(Parsed value) {
        if (value.token == JsonToken.VALUE_STRING) {
            return JsonValue.string(value.text.getBytes(UTF_8));
        } else if (!value.token.isNumeric()) {
            return JsonValue.word(value.text);
        }
        return types == null ? guessed(new BigDecimal(value.text), value) : number(value);
    }

    private static JsonValue number(Parsed value) {
        return value.token == JsonToken.VALUE_NUMBER_INT
                ? JsonValue.whole(Long.parseLong(value.text), false)
                : JsonValue.real(Double.parseDouble(value.text));
    }

    /** With no list of types, a number is a decimal only if nothing else prints as it does. */
    private static JsonValue guessed(BigDecimal exact, Parsed value) {
        if (value.token == JsonToken.VALUE_NUMBER_FLOAT) {
            boolean printsAsDouble = !value.text.matches(".*\\.\\d+0")
                    && (value.text.contains("e")
                            || Reals.shortest(exact.doubleValue()).compareTo(exact) == 0);
            return printsAsDouble ? number(value) : JsonValue.decimal(exact);
        }
        if (value.text.equals("-0")) {
            return JsonValue.real(-0.0);
        }
        int bits = exact.toBigInteger().bitLength();
        if (bits == Long.SIZE && exact.signum() > 0) {
            return JsonValue.whole(exact.longValue(), true);
        }
        return bits < Long.SIZE ? number(value) : JsonValue.decimal(exact);
    }
}
