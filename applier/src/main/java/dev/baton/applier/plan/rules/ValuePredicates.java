package dev.baton.applier.plan.rules;

import static java.nio.charset.StandardCharsets.US_ASCII;

import dev.baton.applier.binlog.ByteReader;
import dev.baton.applier.binlog.ColumnType;
import dev.baton.applier.binlog.SourceColumn;
import dev.baton.applier.binlog.WireType;
import dev.baton.applier.binlog.value.Decimals;
import dev.baton.applier.binlog.value.Reals;
import dev.baton.applier.binlog.value.Temporal;
import dev.baton.applier.binlog.value.Temporals;
import dev.baton.applier.plan.rules.Condition.Comparison;
import dev.baton.applier.plan.rules.Condition.Literal;
import dev.baton.applier.plan.rules.Condition.Operator;
import dev.baton.applier.schema.types.ServerCharsets;
import java.math.BigDecimal;
import java.util.List;
import java.util.TreeSet;
import java.util.function.Function;
import java.util.regex.Pattern;

/** Gives a comparison the meaning that it has in SQL on the source's column, or refuses it. */
final class ValuePredicates {
    private static final String MINUTES = ":[0-5]\\d(:[0-5]\\d(\\.\\d{1,6})?)?";
    private static final Pattern DATE_TIME =
            Pattern.compile("\\d{4}-(0?\\d|1[0-2])-([0-2]?\\d|3[01])([ T]([01]?\\d|2[0-3])" + MINUTES + ")?");
    private static final Pattern TIME = Pattern.compile("-?\\d{1,3}" + MINUTES);
    private static final Pattern NUMBER = Pattern.compile("[-+]?(\\d+\\.?\\d*|\\.\\d+)");

    @FunctionalInterface
    private interface Reader<T> {
        T read(byte[] bytes, int start, int end);
    }

    private ValuePredicates() {}

    /** @throws IllegalArgumentException with a clause that says why the column cannot be compared so */
    static ValuePredicate of(SourceColumn column, Comparison comparison, ServerCharsets server) {
        WireType wire = column.wire();
        return switch (wire.type()) {
            case CHAR, VARCHAR, BLOB -> new TextPredicate(column, comparison, server);
            case ENUM -> members(column, new TextPredicate(column, comparison, server));
            case TINYINT, SMALLINT, MEDIUMINT, INT, BIGINT, BIT, YEAR, DECIMAL ->
                ordered(
                        comparison,
                        wire.type() == ColumnType.YEAR ? ValuePredicates::year : ValuePredicates::number,
                        (bytes, start, end) -> exact(column, bytes, start, end));
            case FLOAT, DOUBLE ->
                // Adding 0 makes -0 equal to it.
                ordered(
                        comparison,
                        literal -> number(literal).doubleValue(),
                        (bytes, start, end) -> Reals.read(wire, bytes, start) + 0.0);
            case DATE, DATETIME, TIMESTAMP, OLD_DATETIME, OLD_TIMESTAMP, TIME, OLD_TIME -> {
                boolean hasDate = !wire.type().isTime();
                yield ordered(
                        comparison,
                        literal -> moment(literal, hasDate),
                        (bytes, start, end) ->
                                Temporals.read(wire, bytes, start).packed());
            }
            case SET, JSON, GEOMETRY, VECTOR ->
                throw new IllegalArgumentException("is " + wire.type() + ", which only IS NULL can test");
        };
    }

    private static <T extends Comparable<T>> ValuePredicate ordered(
            Comparison comparison, Function<Literal, T> constant, Reader<T> reader) {
        if (comparison.operator() == Operator.LIKE) {
            throw new IllegalArgumentException("is no string, which LIKE needs");
        }
        TreeSet<T> constants =
                new TreeSet<>(comparison.literals().stream().map(constant).toList());
        T bound = constants.first();
        int side = comparison.operator() == Operator.LESS ? -1 : 1;
        return comparison.operator() == Operator.IN
                ? (bytes, start, end) -> constants.contains(reader.read(bytes, start, end))
                : (bytes, start, end) ->
                        Integer.signum(reader.read(bytes, start, end).compareTo(bound)) == side;
    }

    private static BigDecimal exact(SourceColumn column, byte[] bytes, int start, int end) {
        WireType wire = column.wire();
        if (wire.type() == ColumnType.DECIMAL) {
            return Decimals.read(bytes, start, wire.size(), wire.scale());
        }
        long bits = wire.type() == ColumnType.BIT
                ? ByteReader.bigEndian(bytes, start, end - start)
                : ByteReader.littleEndian(bytes, start, end - start);
        if (wire.type() == ColumnType.YEAR) {
            return BigDecimal.valueOf(Temporals.readYear(bytes[start]));
        } else if (wire.type() == ColumnType.BIT || Boolean.TRUE.equals(column.unsigned())) {
            return bits < 0 ? new BigDecimal(Long.toUnsignedString(bits)) : BigDecimal.valueOf(bits);
        }
        return BigDecimal.valueOf(ByteReader.signedLittleEndian(bytes, start, end - start));
    }

    /** MySQL would give a shorter one a century. */
    private static BigDecimal year(Literal literal) {
        if (!literal.text().matches("\\d{4}") || literal.text().matches("00(?!00)..")) {
            throw new IllegalArgumentException("is a YEAR, which needs four digits");
        }
        return number(literal);
    }

    private static BigDecimal number(Literal literal) {
        if (!NUMBER.matcher(literal.text()).matches()) {
            throw new IllegalArgumentException("is a number, and '" + literal.text() + "' is none");
        }
        return new BigDecimal(literal.text());
    }

    static long moment(Literal literal, boolean hasDate) {
        if (!(hasDate ? DATE_TIME : TIME).matcher(literal.text()).matches()) {
            throw new IllegalArgumentException(
                    "needs a value such as '" + (hasDate ? "2025-12-31' or '2025-12-31 " : "") + "23:59:59'");
        }
        return Temporal.parse(literal.text().getBytes(US_ASCII), hasDate).packed();
    }

    /** An ENUM compares by its member's name. */
    private static ValuePredicate members(SourceColumn column, ValuePredicate name) {
        List<byte[]> members = column.members();
        if (members == null) {
            throw new IllegalArgumentException("is an ENUM whose members the source does not log");
        }
        return (bytes, start, end) -> {
            int number = (int) ByteReader.littleEndian(bytes, start, end - start);
            byte[] member = number == 0 || number > members.size() ? new byte[0] : members.get(number - 1);
            return name.test(member, 0, member.length);
        };
    }
}
