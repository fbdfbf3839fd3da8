package dev.baton.applier.binlog.value;

import static dev.baton.applier.binlog.ByteReader.bigEndian;
import static dev.baton.applier.binlog.ByteReader.littleEndian;

import dev.baton.applier.binlog.ByteReader;
import dev.baton.applier.binlog.ByteSink;
import dev.baton.applier.binlog.WireType;
import java.time.LocalDateTime;
import java.time.ZoneOffset;

/** The binary forms of DATE, TIME, DATETIME and TIMESTAMP, from before and after MySQL 5.6. */
public final class Temporals {
    /** The microseconds in one step of a fraction that takes 0 to 3 bytes. */
    private static final int[] STEP = {1_000_000, 10_000, 100, 1};

    private static final long DATETIME_BIAS = 1L << 39;

    private static final int YEAR_BIAS = 1900;

    private Temporals() {}

    public static int readYear(byte stored) {
        return stored == 0 ? 0 : YEAR_BIAS + (stored & 0xFF);
    }

    public static void writeYear(int year, ByteSink out) {
        out.u8(year == 0 ? 0 : year - YEAR_BIAS);
    }

    public static Temporal read(WireType wire, byte[] bytes, int offset) {
        int fraction = fractionLength(wire);
        return switch (wire.type()) {
            case DATE -> {
                int date = (int) littleEndian(bytes, offset, 3);
                yield new Temporal(false, date >> 9, date >> 5 & 15, date & 31, 0, 0, 0, 0);
            }
            case TIME -> {
                long signed = bigEndian(bytes, offset, 3 + fraction) - timeBias(fraction);
                long clock = Math.abs(signed) >> (8 * fraction);
                long micros = (Math.abs(signed) & ((1 << (8 * fraction)) - 1)) * STEP[fraction];
                yield Temporal.unpack(Long.signum(signed) * (clock << Temporal.MICROS_BITS | micros), false);
            }
            case DATETIME -> {
                long whole = bigEndian(bytes, offset, 5) - DATETIME_BIAS;
                long micros = bigEndian(bytes, offset + 5, fraction) * STEP[fraction];
                yield Temporal.unpack(whole << Temporal.MICROS_BITS | micros, true);
            }
            case TIMESTAMP ->
                ofEpoch(bigEndian(bytes, offset, 4), (int) bigEndian(bytes, offset + 4, fraction) * STEP[fraction]);
            case OLD_TIME -> {
                int signed = (int) ByteReader.signedLittleEndian(bytes, offset, 3);
                yield ofDigits(signed < 0, 0, Math.abs(signed));
            }
            case OLD_DATETIME -> {
                long digits = littleEndian(bytes, offset, 8);
                yield ofDigits(false, (int) (digits / 1_000_000), (int) (digits % 1_000_000));
            }
            case OLD_TIMESTAMP -> ofEpoch(littleEndian(bytes, offset, 4), 0);
            default -> throw new IllegalArgumentException(wire + " is not temporal");
        };
    }

    /** Digits of the fraction that the type has no bytes for are cut. */
    public static void write(WireType wire, Temporal value, ByteSink out) {
        int fraction = fractionLength(wire);
        int steps = value.micros() / STEP[fraction];
        int sign = value.negative() ? -1 : 1;
        long whole = Math.abs(value.packed()) >> Temporal.MICROS_BITS;
        switch (wire.type()) {
            case DATE -> out.littleEndian(value.year() << 9 | value.month() << 5 | value.day(), 3);
            case TIME -> out.bigEndian(timeBias(fraction) + sign * (whole << (8 * fraction) | steps), 3 + fraction);
            case DATETIME -> out.bigEndian(DATETIME_BIAS + whole, 5).bigEndian(steps, fraction);
            case TIMESTAMP -> out.bigEndian(epochSecond(value), 4).bigEndian(steps, fraction);
            case OLD_TIME -> out.littleEndian(sign * digits(value), 3);
            case OLD_DATETIME -> out.littleEndian(digits(value), 8);
            case OLD_TIMESTAMP -> out.littleEndian(epochSecond(value), 4);
            default -> throw new IllegalArgumentException(wire + " is not temporal");
        }
    }

    public static Temporal of(LocalDateTime time, int micros) {
        return new Temporal(
                false,
                time.getYear(),
                time.getMonthValue(),
                time.getDayOfMonth(),
                time.getHour(),
                time.getMinute(),
                time.getSecond(),
                micros);
    }

    /** The whole seconds of a date that exists. */
    public static LocalDateTime toDateTime(Temporal value) {
        return LocalDateTime.of(value.year(), value.month(), value.day(), value.hour(), value.minute(), value.second());
    }

    private static Temporal ofEpoch(long second, int micros) {
        return second == 0
                ? new Temporal(false, 0, 0, 0, 0, 0, 0, micros)
                : of(LocalDateTime.ofEpochSecond(second, 0, ZoneOffset.UTC), micros);
    }

    private static long epochSecond(Temporal value) {
        return value.year() == 0 ? 0 : toDateTime(value).toEpochSecond(ZoneOffset.UTC);
    }

    /** From the numbers YYYYMMDD and hhmmss. */
    private static Temporal ofDigits(boolean negative, int date, int clock) {
        return new Temporal(
                negative,
                date / 10_000,
                date / 100 % 100,
                date % 100,
                clock / 10_000,
                clock / 100 % 100,
                clock % 100,
                0);
    }

    private static long digits(Temporal value) {
        long date = value.year() * 10_000L + value.month() * 100L + value.day();
        return date * 1_000_000 + value.hour() * 10_000L + value.minute() * 100L + value.second();
    }

    private static int fractionLength(WireType wire) {
        return (wire.size() + 1) / 2;
    }

    private static long timeBias(int fractionLength) {
        return 1L << (23 + 8 * fractionLength);
    }
}
