package dev.baton.applier.plan.statements;

import dev.baton.applier.binlog.ByteReader;
import dev.baton.applier.binlog.Event;
import dev.baton.applier.binlog.EventType;
import dev.baton.applier.binlog.QueryEvent;
import dev.baton.applier.binlog.WireType;
import dev.baton.applier.binlog.value.Decimals;
import dev.baton.applier.error.StopException;
import dev.baton.applier.mysql.Sql;
import dev.baton.applier.mysql.driver.DriverCollations;
import dev.baton.applier.schema.sql.LoggedStatement;
import org.jspecify.annotations.Nullable;

/** Turns the events that prepare a session for the next statement into SQL. */
public final class StatementContext {
    private StatementContext() {}

    /** As SQL, or null if the statement was logged without one. */
    public static @Nullable String timeZone(QueryEvent query) {
        return new SessionStatus(query, 0).timeZone();
    }

    /** The statement's text for people. A byte that is none of the client's characters reads as U+FFFD. */
    public static String text(QueryEvent query) {
        return new SessionStatus(query, 0).text(NoTarget.INSTANCE).toString();
    }

    /** The statement as a source of this version read it. */
    public static LoggedStatement logged(QueryEvent query, int sourceVersion) {
        return new SessionStatus(query, sourceVersion).forServerWrittenTable().logged();
    }

    /** The SET for an INTVAR, RAND or USER_VAR event. */
    public static String sql(Event event, TargetObjects target) {
        ByteReader in = event.body();
        return switch (event.type()) {
            case EventType.INTVAR -> "SET " + counter(in.u8()) + "=" + unsigned(in);
            case EventType.RAND -> "SET rand_seed1=" + unsigned(in) + ",rand_seed2=" + unsigned(in);
            case EventType.USER_VAR -> "SET @" + Sql.name(in.text(in.unsigned(4))) + "=" + value(in, target);
            default -> throw new IllegalArgumentException("Event type " + event.type() + " sets no variable");
        };
    }

    static String collationName(int id) {
        String name = DriverCollations.name(id);
        if (name == null) {
            throw new StopException(
                    "A statement uses collation " + id + ", which is not MySQL's.", StatementAdvice.BY_HAND);
        }
        return Sql.name(name);
    }

    private static String counter(int kind) {
        return switch (kind) {
            case 1 -> "last_insert_id";
            case 2 -> "insert_id";
            default -> throw ByteReader.damaged("it sets an unknown counter");
        };
    }

    private static String value(ByteReader in, TargetObjects target) {
        if (in.u8() != 0) {
            return "NULL";
        }
        int type = in.u8();
        int collation = (int) in.unsigned(4);
        ByteReader value = in.slice(in.unsigned(4));
        boolean unsigned = in.remaining() > 0 && (in.u8() & 1) != 0;
        return switch (type) {
            case 0 ->
                "_" + target.charsetOf(collation) + " " + Sql.bytes(value.bytes(value.remaining())) + " COLLATE "
                        + collationName(collation);
            case 1 -> real(Double.longBitsToDouble(value.unsigned(8)));
            case 2 -> unsigned ? "CAST(" + unsigned(value) + " AS UNSIGNED)" : Long.toString(value.unsigned(8));
            case 4 -> decimal(value);
            default -> throw ByteReader.damaged("its variable has an unknown type");
        };
    }

    /** Only an exponent makes a literal a double. */
    private static String real(double value) {
        if (!Double.isFinite(value)) {
            throw ByteReader.damaged("its variable is not a number");
        }
        String text = Double.toString(value);
        return text.contains("E") ? text : text + "E0";
    }

    /** Only a point makes a literal a decimal. */
    private static String decimal(ByteReader in) {
        int precision = in.u8();
        int scale = in.u8();
        if (precision == 0
                || scale > precision
                || in.remaining() < WireType.decimalLength(precision - scale) + WireType.decimalLength(scale)) {
            throw ByteReader.damaged("its decimal is shorter than its precision");
        }
        String text =
                Decimals.read(in.bytes(in.remaining()), 0, precision, scale).toPlainString();
        return scale > 0 ? text : text + ".";
    }

    private static String unsigned(ByteReader in) {
        return Long.toUnsignedString(in.unsigned(8));
    }
}
