package dev.baton.applier.schema.types;

import com.github.benmanes.caffeine.cache.Cache;
import com.github.benmanes.caffeine.cache.Caffeine;
import dev.baton.applier.binlog.ByteReader;
import dev.baton.applier.binlog.ByteSink;
import dev.baton.applier.error.StopException;
import dev.baton.applier.mysql.Sql;
import dev.baton.applier.schema.Collation;
import java.sql.Connection;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.StringJoiner;
import java.util.function.IntFunction;
import java.util.function.Predicate;
import javax.sql.DataSource;

/** Asks the target about its character sets, when first needed. A failed query is the cause of a {@link StopException}. */
public final class ServerCharsets implements Charsets {
    private static final String COLLATIONS = """
            SELECT id, collation_name, character_set_name, maxlen
            FROM information_schema.collations JOIN information_schema.character_sets USING (character_set_name)""";

    private static final int PAGES_KEPT = 1024;

    private final DataSource target;

    private final List<Collation> collations = new ArrayList<>();

    /** The converters of many columns ask for the same pages. */
    private final Cache<String, List<byte[]>> pages = Caffeine.newBuilder()
            .executor(Runnable::run)
            .maximumSize(PAGES_KEPT)
            .build();

    public ServerCharsets(DataSource target) {
        this.target = target;
    }

    @Override
    public Collation collation(int id) {
        return find(collation -> collation.id() == id, "number " + id);
    }

    public Collation collation(String name) {
        return find(collation -> collation.name().equals(name), name);
    }

    @Override
    public int[] codePoints(String charset, byte[] prefix) {
        byte[] character = Arrays.copyOf(prefix, prefix.length + 1);
        // Ill-formed bytes convert to NULL or to nothing, depending on sql_mode.
        List<byte[]> utf32 = convertPage(charset, "utf32", last -> {
            character[prefix.length] = (byte) last;
            return character;
        });
        int[] codePoints = new int[PAGE];
        for (int last = 0; last < PAGE; last++) {
            byte[] answer = utf32.get(last);
            int codePoint = answer.length == 4 ? (int) ByteReader.bigEndian(answer, 0, 4) : ILL_FORMED;
            boolean isQuestionMark = prefix.length == 0 && last == '?';
            codePoints[last] = codePoint == '?' && !isQuestionMark ? UNMAPPED : codePoint;
        }
        return codePoints;
    }

    @Override
    public List<byte[]> characters(String charset, int first) {
        return convertPage(
                "utf32", charset, i -> new ByteSink(4).bigEndian(first + i, 4).toArray());
    }

    @Override
    public List<byte[]> weights(Collation collation, byte[] prefix) {
        return page(last -> "WEIGHT_STRING(CONVERT(%s USING %s) COLLATE %s)"
                .formatted(
                        Sql.bytes(new ByteSink().bytes(prefix).u8(last).toArray()),
                        Sql.name(collation.charset()),
                        Sql.name(collation.name())));
    }

    /** Whether each of these conditions on constants is true. */
    public List<Boolean> evaluate(List<String> conditions) {
        return query("SELECT " + String.join(" AS c,", conditions) + " AS c", row -> {
                    List<Boolean> truths = new ArrayList<>();
                    for (int column = 1; column <= conditions.size(); column++) {
                        truths.add(row.getBoolean(column));
                    }
                    return truths;
                })
                .get(0);
    }

    private List<byte[]> convertPage(String from, String to, IntFunction<byte[]> text) {
        return page(i -> "CAST(CONVERT(CONVERT(%s USING %s) USING %s) AS BINARY)"
                .formatted(Sql.bytes(text.apply(i)), Sql.name(from), Sql.name(to)));
    }

    /** A page is known by its first expression. */
    private List<byte[]> page(IntFunction<String> expression) {
        return pages.get(expression.apply(0), unused -> readPage(expression));
    }

    private List<byte[]> readPage(IntFunction<String> expression) {
        StringJoiner select = new StringJoiner(",", "SELECT ", "");
        for (int i = 0; i < PAGE; i++) {
            select.add("IFNULL(" + expression.apply(i) + ", X'')");
        }
        return query(select.toString(), row -> {
                    List<byte[]> page = new ArrayList<>();
                    for (int column = 1; column <= PAGE; column++) {
                        page.add(row.getBytes(column));
                    }
                    return page;
                })
                .get(0);
    }

    private synchronized Collation find(Predicate<Collation> wanted, String label) {
        if (collations.isEmpty()) {
            collations.addAll(query(
                    COLLATIONS,
                    row -> new Collation(row.getInt(1), row.getString(2), row.getString(3), row.getInt(4))));
        }
        return collations.stream()
                .filter(wanted)
                .findFirst()
                .orElseThrow(() -> new StopException(
                        "The target does not know collation " + label + ", so baton cannot tell its character set.",
                        "Upgrade the target, or copy the bytes unchecked with --semantics=native."));
    }

    private <T> List<T> query(String sql, RowReader<T> reader) {
        try (Connection connection = target.getConnection();
                Statement statement = connection.createStatement();
                ResultSet rows = statement.executeQuery(sql)) {
            List<T> results = new ArrayList<>();
            while (rows.next()) {
                results.add(reader.read(rows));
            }
            return results;
        } catch (SQLException e) {
            throw new StopException(
                            e.getErrorCode(),
                            "The target's character sets cannot be read: " + e.getMessage() + ".",
                            "Check that the target is up, then go on.")
                    .causedBy(e);
        }
    }

    private interface RowReader<T> {
        T read(ResultSet row) throws SQLException;
    }
}
