package dev.baton.applier.binlog;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.baton.applier.error.StopException;
import java.util.Arrays;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/**
 * What a format description event says about the events after it.
 *
 * @param version the server's, as MySQL counts: 80402 is 8.4.2
 * @param fileCreated when the writer opened the file, which tells apart two files of one name
 * @param serverStarted whether the server had just started, and so has no open transactions or temporary tables
 * @param typeCount the highest event type that the writer knows
 */
public record FormatDescription(
        int version, long fileCreated, boolean serverStarted, int typeCount, boolean hasChecksums) {
    private static final int LOG_VERSION = 4;
    private static final int VERSION_TEXT_LENGTH = 50;
    private static final int FIRST_VERSION_WITH_CHECKSUMS = 50601;
    private static final int OLDEST_VERSION = 50500;
    private static final Pattern VERSION = Pattern.compile("(\\d{1,3})\\.(\\d{1,2})\\.(\\d{1,2})");

    public static FormatDescription parse(byte[] event) {
        ByteReader in = new ByteReader(event, Event.HEADER_LENGTH, event.length);
        if (in.u16() != LOG_VERSION) {
            throw ByteReader.damaged("it describes an unknown log format");
        }
        int version = parseVersion(in.text(VERSION_TEXT_LENGTH).trim());
        boolean serverStarted = in.unsigned(4) != 0;
        if (in.u8() != Event.HEADER_LENGTH) {
            throw ByteReader.damaged("it describes an unknown header length");
        }
        boolean namesAlgorithm = version >= FIRST_VERSION_WITH_CHECKSUMS;
        int typeCount = in.remaining() - (namesAlgorithm ? 1 + Event.CHECKSUM_LENGTH : 0);
        in.skip(typeCount);
        int algorithm = namesAlgorithm ? in.u8() : 0;
        if (algorithm > 1) {
            throw ByteReader.damaged("it names an unknown checksum algorithm");
        }
        long created = ByteReader.littleEndian(event, 0, 4);
        return new FormatDescription(version, created, serverStarted, typeCount, algorithm == 1);
    }

    /** Turns {@code 8.4.2-log} into 80402, and refuses servers whose logs baton cannot read. */
    public static int parseVersion(String text) {
        if (text.contains("MariaDB")) {
            throw new StopException(
                    "This is MariaDB (" + text + "), whose log format and GTIDs differ from MySQL's.",
                    "baton works with MySQL only. Use a MariaDB replica instead.");
        }
        Matcher parts = VERSION.matcher(text);
        if (!parts.lookingAt()) {
            throw ByteReader.damaged("it names no server version");
        }
        int version = Integer.parseInt(parts.group(1)) * 10_000
                + Integer.parseInt(parts.group(2)) * 100
                + Integer.parseInt(parts.group(3));
        if (version < OLDEST_VERSION) {
            throw new StopException("MySQL " + text + " is too old.", "baton reads logs of MySQL 5.5 and later.");
        }
        return version;
    }

    /** The body of an event that describes the events baton builds, up to but without its checksum. */
    public static byte[] ownBody(boolean withChecksums) {
        byte[] postHeaderLengths = new byte[EventType.HEARTBEAT_V2];
        int[][] lengths = {
            {EventType.QUERY, 13},
            {EventType.ROTATE, 8},
            {EventType.FORMAT_DESCRIPTION, 57 + postHeaderLengths.length},
            {EventType.TABLE_MAP, 8},
            {EventType.WRITE_ROWS, 10},
            {EventType.UPDATE_ROWS, 10},
            {EventType.DELETE_ROWS, 10},
            {EventType.PARTIAL_UPDATE_ROWS, 10}
        };
        for (int[] length : lengths) {
            postHeaderLengths[length[0] - 1] = (byte) length[1];
        }
        return new ByteSink()
                .littleEndian(LOG_VERSION, 2)
                .bytes(Arrays.copyOf("8.0.30-baton".getBytes(UTF_8), VERSION_TEXT_LENGTH))
                .zeros(4)
                .u8(Event.HEADER_LENGTH)
                .bytes(postHeaderLengths)
                .u8(withChecksums ? 1 : 0)
                .toArray();
    }

    /** For events that baton has stored without the one that describes them. */
    public static FormatDescription ofStoredEvents(int version, boolean hasChecksums) {
        return new FormatDescription(version, 0, false, Byte.MAX_VALUE, hasChecksums);
    }

    /** The format of events inside a compressed transaction. */
    public FormatDescription withoutChecksums() {
        return new FormatDescription(version, fileCreated, serverStarted, typeCount, false);
    }
}
