package dev.baton.applier.schema.types;

import com.github.benmanes.caffeine.cache.Cache;
import com.github.benmanes.caffeine.cache.Caffeine;
import dev.baton.applier.binlog.ByteReader;
import dev.baton.applier.binlog.ByteSink;
import dev.baton.applier.error.StopException;
import dev.baton.applier.mysql.Queries;
import dev.baton.applier.mysql.Sql;
import dev.baton.applier.schema.Collation;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.function.IntFunction;
import java.util.function.Predicate;
import java.util.stream.IntStream;
import javax.sql.DataSource;

/** Asks the target about its character sets, when first needed. A failed query is the cause of a {@link StopException}. */
public final class ServerCharsets implements Charsets {
    private static final String COLLATIONS = """
            SELECT id, collation_name, character_set_name, maxlen
            FROM information_schema.collations JOIN information_schema.character_sets USING (character_set_name)""";

    private static final int PAGES_KEPT = 1024;

    private interface Getter<T> {
        T get(ResultSet row, int column) throws SQLException;
    }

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
        return selectRow(conditions, ResultSet::getBoolean);
    }

    private List<byte[]> convertPage(String from, String to, IntFunction<byte[]> text) {
        return page(i -> "CAST(CONVERT(CONVERT(%s USING %s) USING %s) AS BINARY)"
                .formatted(Sql.bytes(text.apply(i)), Sql.name(from), Sql.name(to)));
    }

    /** A page is known by its first expression. */
    private List<byte[]> page(IntFunction<String> expression) {
        return pages.get(
                expression.apply(0),
                unused -> selectRow(
                        IntStream.range(0, PAGE)
                                .mapToObj(i -> "IFNULL(" + expression.apply(i) + ", X'')")
                                .toList(),
                        ResultSet::getBytes));
    }

    private <T> List<T> selectRow(List<String> expressions, Getter<T> getter) {
        Queries.RowMapper<List<T>> all = row -> {
            List<T> values = new ArrayList<>();
            for (int column = 1; column <= expressions.size(); column++) {
                values.add(getter.get(row, column));
            }
            return values;
        };
        return query("SELECT " + String.join(" AS c,", expressions) + " AS c", all)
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

    private <T> List<T> query(String sql, Queries.RowMapper<T> mapper) {
        try {
            return Queries.list(target, sql, mapper);
        } catch (SQLException e) {
            throw new StopException(
                            e.getErrorCode(),
                            "The target's character sets cannot be read: " + e.getMessage() + ".",
                            "Check that the target is up, then go on.")
                    .causedBy(e);
        }
    }
}
