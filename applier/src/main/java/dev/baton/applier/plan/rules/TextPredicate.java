package dev.baton.applier.plan.rules;

import static java.util.Objects.requireNonNull;

import com.github.benmanes.caffeine.cache.Cache;
import com.github.benmanes.caffeine.cache.Caffeine;
import dev.baton.applier.binlog.ColumnType;
import dev.baton.applier.binlog.SourceColumn;
import dev.baton.applier.mysql.Sql;
import dev.baton.applier.plan.rules.Condition.Comparison;
import dev.baton.applier.plan.rules.Condition.Literal;
import dev.baton.applier.schema.Collation;
import dev.baton.applier.schema.types.ServerCharsets;
import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.StringJoiner;
import java.util.function.Supplier;

/** Compares text under the source column's collation. Only a server knows those, so the target is asked about each value once. */
final class TextPredicate implements ValuePredicate {
    private static final int CACHE_BYTES = 4 << 20;
    private static final int ENTRY_BYTES = 128;
    private static final int QUESTION_BYTES = 128 << 10;

    private final ServerCharsets server;
    private final String asText;
    private final String relation;

    /** An image lacks the zeros that fill a BINARY up to this length. */
    private final int paddedLength;

    private final Cache<ByteBuffer, Boolean> answers = Caffeine.newBuilder()
            .executor(Runnable::run)
            .maximumWeight(CACHE_BYTES)
            .weigher((ByteBuffer value, Boolean answer) -> ENTRY_BYTES + value.remaining())
            .build();

    TextPredicate(SourceColumn column, Comparison comparison, ServerCharsets server) {
        this.server = server;
        Collation collation = server.collation(requireNonNull(column.collationId()));
        asText = " USING " + Sql.name(collation.charset()) + ") COLLATE " + Sql.name(collation.name());
        boolean binary = column.wire().type() == ColumnType.CHAR && collation.id() == Collation.BINARY.id();
        paddedLength = binary ? column.wire().size() : 0;
        StringJoiner literals =
                new StringJoiner(",", " " + comparison.operator().sql() + " (", ")");
        for (Literal literal : comparison.literals()) {
            if (!literal.quoted()) {
                throw new IllegalArgumentException("is text, so " + literal.text() + " needs quotes");
            }
            literals.add("CONVERT(" + Sql.text(literal.text()) + asText);
        }
        relation = literals.toString();
    }

    @Override
    public boolean test(byte[] bytes, int start, int end) {
        ByteBuffer value = ByteBuffer.wrap(bytes, start, end - start);
        Boolean known = answers.getIfPresent(value);
        return known != null ? known : ask(List.of(value)).get(0);
    }

    @Override
    public void prefetch(Supplier<List<ByteBuffer>> values) {
        List<ByteBuffer> open = new ArrayList<>();
        long length = 0;
        for (ByteBuffer value : new LinkedHashSet<>(values.get())) {
            if (answers.getIfPresent(value) == null) {
                open.add(value);
                length += ENTRY_BYTES + relation.length() + value.remaining();
            }
            if (length > QUESTION_BYTES) {
                ask(open);
                open.clear();
                length = 0;
            }
        }
        if (!open.isEmpty()) {
            ask(open);
        }
    }

    private List<Boolean> ask(List<ByteBuffer> values) {
        List<String> questions = new ArrayList<>();
        for (ByteBuffer value : values) {
            byte[] padded = Arrays.copyOf(copy(value), Math.max(paddedLength, value.remaining()));
            questions.add("CONVERT(" + Sql.bytes(padded) + asText + relation);
        }
        List<Boolean> truths = server.evaluate(questions);
        for (int i = 0; i < values.size(); i++) {
            answers.put(ByteBuffer.wrap(copy(values.get(i))), truths.get(i));
        }
        return truths;
    }

    private static byte[] copy(ByteBuffer value) {
        byte[] bytes = new byte[value.remaining()];
        value.duplicate().get(bytes);
        return bytes;
    }
}
