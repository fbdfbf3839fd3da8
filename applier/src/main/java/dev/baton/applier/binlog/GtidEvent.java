package dev.baton.applier.binlog;

import org.jspecify.annotations.Nullable;

/**
 * The event that starts a transaction.
 *
 * @param gtid null if the source has GTIDs off
 * @param commitMicros when the immediate source committed; before 8.0 the header's time stands in
 * @param originalVersion the version of the server that first ran the transaction
 */
public record GtidEvent(@Nullable Gtid gtid, long commitMicros, int originalVersion) {
    private static final long ORIGINAL_TIME_FOLLOWS = 1L << 55;
    private static final long ORIGINAL_VERSION_FOLLOWS = 1L << 31;
    private static final int LOGICAL_CLOCK_LENGTH = 17;
    private static final int UNKNOWN_VERSION = 999_999;

    public static GtidEvent parse(Event event) {
        if (event.type() == EventType.GTID_TAGGED) {
            return parseTagged(event);
        }
        ByteReader in = event.body();
        in.skip(1);
        Gtid gtid = new Gtid(in.uuid(), "", in.unsigned(8));
        long micros = event.timestamp() * 1_000_000;
        long version = 0;
        // 5.6 ends before the clock, and 5.7 right after it.
        in.skip(Math.min(in.remaining(), LOGICAL_CLOCK_LENGTH));
        if (in.remaining() > 0) {
            micros = in.unsigned(7);
            in.skip((micros & ORIGINAL_TIME_FOLLOWS) != 0 ? 7 : 0);
            micros &= ~ORIGINAL_TIME_FOLLOWS;
        }
        if (in.remaining() > 0) {
            in.packed();
        }
        if (in.remaining() > 0) {
            version = in.unsigned(4);
            version = (version & ORIGINAL_VERSION_FOLLOWS) != 0 ? in.unsigned(4) : version;
        }
        return of(event, event.type() == EventType.GTID ? gtid : null, micros, version);
    }

    private static GtidEvent parseTagged(Event event) {
        ByteReader in = event.body();
        for (int envelope = 0; envelope < 3; envelope++) {
            varint(in);
        }
        byte[] uuid = new byte[16];
        String tag = "";
        long[] numbers = new long[12];
        while (in.remaining() > 0) {
            long field = varint(in);
            if (field < 0 || field >= numbers.length) {
                break;
            } else if (field == 1) {
                for (int i = 0; i < uuid.length; i++) {
                    uuid[i] = (byte) varint(in);
                }
            } else if (field == 3) {
                tag = GtidSet.checkedTag(in.text(varint(in)));
            } else {
                numbers[(int) field] = varint(in);
            }
        }
        long number = numbers[2] >>> 1 ^ -(numbers[2] & 1);
        Gtid gtid = new Gtid(new ByteReader(uuid, 0, uuid.length).uuid(), tag, number);
        return of(event, gtid, numbers[6], numbers[10] != 0 ? numbers[10] : numbers[9]);
    }

    private static GtidEvent of(Event event, @Nullable Gtid gtid, long micros, long version) {
        if (gtid != null && !Gtid.isPossible(gtid.number())) {
            throw ByteReader.damaged("its GTID has no valid number");
        }
        boolean known = version > 0 && version < UNKNOWN_VERSION;
        return new GtidEvent(
                gtid, micros, known ? (int) version : event.format().version());
    }

    /** The count of trailing one bits in the first byte is the count of further bytes. */
    private static long varint(ByteReader in) {
        int first = in.u8();
        int more = Integer.numberOfTrailingZeros(~first);
        return more == 8 ? in.unsigned(8) : (in.unsigned(more) << 8 | first) >>> (more + 1);
    }
}
