package dev.baton.it.harness;

import static dev.baton.it.harness.Session.quoteName;
import static dev.baton.it.harness.Session.quoteText;
import static java.nio.charset.StandardCharsets.ISO_8859_1;

import java.security.MessageDigest;
import java.security.NoSuchAlgorithmException;
import java.util.ArrayList;
import java.util.HexFormat;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Set;
import java.util.SortedMap;
import java.util.StringJoiner;
import java.util.TreeMap;
import org.jspecify.annotations.Nullable;

/** Reads a {@link Dump}. */
final class DumpReader {
    static final Set<String> SYSTEM_DATABASES = Set.of("mysql", "sys", "information_schema", "performance_schema");

    private static final Set<String> TOOL_DATABASES = Set.of("baton", Server.MARK_DATABASE);
    private static final int LONGEST_VALUE_SHOWN = 400;
    private static final String OBJECTS = """
            SELECT IF(table_type = 'VIEW', 'VIEW', 'TABLE'), table_name, '' FROM information_schema.tables
              WHERE table_schema = %1$s;
            SELECT routine_type, routine_name, '' FROM information_schema.routines WHERE routine_schema = %1$s;
            SELECT 'TRIGGER', trigger_name, action_order FROM information_schema.triggers WHERE trigger_schema = %1$s;
            SELECT 'EVENT', event_name, '' FROM information_schema.events WHERE event_schema = %1$s""";

    private final Session session;
    private final String series;
    private final SortedMap<String, List<String>> sections = new TreeMap<>();

    DumpReader(Session session, String series) {
        this.session = session;
        this.series = series;
    }

    Dump read() {
        session.execute("SET time_zone = '+00:00', sql_mode = 'ALLOW_INVALID_DATES', group_concat_max_len = 1 << 26");
        for (String database : session.column("SHOW DATABASES")) {
            if (!SYSTEM_DATABASES.contains(database) && !TOOL_DATABASES.contains(database)) {
                readDatabase(database);
            }
        }
        return new Dump(series, sections);
    }

    private void readDatabase(String database) {
        sections.put("database " + database, definition("DATABASE", quoteName(database)));
        for (Script.Step query :
                Script.parse(OBJECTS.formatted(quoteText(database))).steps()) {
            for (List<String> object : session.rows(query.sql())) {
                String kind = object.get(0);
                String title = database + "." + object.get(1);
                String name = quoteName(database) + "." + quoteName(object.get(1));
                List<String> definition = definition(kind, name);
                if (kind.equals("TRIGGER")) {
                    definition.add("fires as number " + object.get(2));
                }
                sections.put(kind.toLowerCase(Locale.ROOT) + " " + title, definition);
                if (kind.equals("TABLE")) {
                    sections.put(Dump.ROWS + title, rows(name));
                }
            }
        }
    }

    /** The text, and the settings stored with it. */
    private List<String> definition(String kind, String name) {
        Map<String, String> shown =
                session.records("SHOW CREATE " + kind + " " + name).get(0);
        shown.remove("Created");
        List<String> lines = new ArrayList<>();
        // A column made from another's SHOW CREATE spells out the character set that its collation implies.
        shown.forEach((label, text) -> lines.addAll((label + ": "
                        + text.replaceFirst(" AUTO_INCREMENT=\\d+", "")
                                .replaceAll(" CHARACTER SET \\w+(?= COLLATE)", ""))
                .lines()
                .toList()));
        return lines;
    }

    /** Columns are named one by one, since {@code *} leaves out invisible ones. */
    private List<String> rows(String table) {
        List<String> labels = new ArrayList<>();
        StringJoiner select = new StringJoiner(", ", "SELECT ", " FROM " + table + " AS dumped");
        for (List<String> column : session.rows("SHOW COLUMNS FROM " + table)) {
            String label = " " + column.get(0) + "=";
            for (String expression : exactForms("dumped." + quoteName(column.get(0)), column.get(1))) {
                labels.add(label);
                select.add(expression);
                label = "/";
            }
        }
        List<String> lines = new ArrayList<>();
        for (List<String> row : session.rows(select.toString(), DumpReader::show)) {
            StringBuilder line = new StringBuilder();
            for (int i = 0; i < row.size(); i++) {
                line.append(labels.get(i)).append(row.get(i));
            }
            lines.add(line.substring(1));
        }
        lines.sort(null);
        return lines;
    }

    /** Expressions that together tell apart any two stored values of the type. */
    private List<String> exactForms(String column, String type) {
        String bytes = "CAST(" + column + " AS BINARY)";
        return switch (type.replaceFirst("(?s)[ (].*", "")) {
            // FLOAT prints six digits, and (M,D) rounds. Multiplying keeps -0, which adding loses.
            case "float", "double" -> List.of(column + " * 1e0");
            case "bit" -> List.of("CAST(" + column + " AS UNSIGNED)");
            case "enum", "set" -> List.of("CAST(" + column + " AS UNSIGNED)", bytes);
            // An odd precision stores one digit more than it prints.
            case "time", "datetime", "timestamp" ->
                type.matches(".*\\([135]\\)") ? List.of(bytes, "MICROSECOND(" + column + ")") : List.of(bytes);
            case "json" -> List.of(bytes, jsonTypes(column));
            default -> List.of(bytes);
        };
    }

    /** The text of a document does not tell a DECIMAL from a DOUBLE, or a date from a string. */
    private String jsonTypes(String column) {
        if (series.equals("5.7")) {
            return "IFNULL(JSON_TYPE(" + column + "), '')";
        }
        String typesAt = "(SELECT GROUP_CONCAT(JSON_TYPE(part) ORDER BY n) FROM JSON_TABLE(%s, '%s'"
                + " COLUMNS (n FOR ORDINALITY, part JSON PATH '$')) AS parts)";
        return "CONCAT_WS(';', JSON_TYPE(%s), %s, %s)"
                .formatted(column, typesAt.formatted(column, "$**[*]"), typesAt.formatted(column, "$**.*"));
    }

    private static String show(byte @Nullable [] value) {
        if (value == null) {
            return "NULL";
        }
        if (value.length > LONGEST_VALUE_SHOWN) {
            return "<" + value.length + " bytes, SHA-256 " + HexFormat.of().formatHex(sha256(value)) + ">";
        }
        String text = new String(value, ISO_8859_1);
        return text.chars().allMatch(c -> c >= ' ' && c <= '~')
                ? "'" + text.replace("'", "''") + "'"
                : "0x" + HexFormat.of().formatHex(value);
    }

    private static byte[] sha256(byte[] value) {
        try {
            return MessageDigest.getInstance("SHA-256").digest(value);
        } catch (NoSuchAlgorithmException e) {
            throw new IllegalStateException(e);
        }
    }
}
