package dev.baton.applier.binlog;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.List;
import java.util.Queue;
import java.util.Random;
import java.util.UUID;
import org.junit.jupiter.api.Test;

class TransactionReaderTest {
    private static final UUID SERVER = new UUID(1, 2);

    private final Queue<Event> log = new ArrayDeque<>();
    private final List<Event> others = new ArrayList<>();
    private final TransactionReader reader =
            new TransactionReader(log::poll, new Position(GtidSet.EMPTY, "binlog.000001", 4), others::add);
    private long offset = 4;

    @Test
    void yieldsEachWholeTransactionHoweverTheEventsArrive() throws IOException {
        Random random = new Random(1);
        List<List<Event>> whole = new ArrayList<>();
        for (int i = 0; i < 500; i++) {
            List<Event> events = random.nextBoolean()
                    ? List.of(gtid(whole.size() + 1), query("BEGIN"), query("DELETE FROM t"), commit())
                    : List.of(gtid(whole.size() + 1), query("DROP TABLE t"));
            boolean cut = random.nextInt(4) == 0;
            log.addAll(cut ? events.subList(0, 1 + random.nextInt(events.size() - 1)) : events);
            if (!cut) {
                whole.add(events);
            }
        }
        TransactionReader slow =
                new TransactionReader(() -> random.nextInt(3) == 0 ? null : log.poll(), Position.UNKNOWN);

        List<List<Event>> read = new ArrayList<>();
        List<Event> present = new ArrayList<>();
        while (read.size() < whole.size()) {
            Event event = slow.poll();
            if (event != null) {
                present = slow.isAtFirstEvent() ? new ArrayList<>() : present;
                present.add(event);
                if (slow.isWhole()) {
                    read.add(present);
                }
            }
        }

        assertThat(read).isEqualTo(whole);
        assertThat(slow.position().gtids()).hasToString(SERVER + ":1-" + whole.size());
    }

    @Test
    void describesAnUnfinishedTransactionUntilItMovesOn() throws IOException {
        log.addAll(List.of(gtid(1), query("BEGIN"), gtid(2), query("DROP TABLE t")));

        assertThat(reader.nextTransaction()).isTrue();
        assertThat(countEvents()).isEqualTo(2);
        assertThat(reader.isWhole() || reader.isOpen()).isFalse();
        assertThat(reader.gtid()).hasToString(SERVER + ":1");
        assertThat(reader.nextTransaction()).isTrue();
        assertThat(countEvents()).isEqualTo(2);
        assertThat(reader.isWhole()).isTrue();
        assertThat(reader.position().gtids()).hasToString(SERVER + ":2");
    }

    @Test
    void skipsTheRestOfATransactionOnlyOnceThatHasArrived() throws IOException {
        log.addAll(List.of(gtid(1), query("BEGIN")));
        assertThat(reader.nextTransaction()).isTrue();
        assertThat(reader.nextTransaction()).isFalse();
        assertThat(reader.isOpen()).isTrue();

        log.add(commit());
        long end = offset;
        log.add(event(EventType.PREVIOUS_GTIDS, new byte[8]));
        long start = offset;
        log.add(query("DROP TABLE t"));

        assertThat(reader.nextTransaction()).isTrue();
        assertThat(reader.isWhole()).as("before its only event is read").isFalse();
        assertThat(reader.start().position()).isEqualTo("binlog.000001:" + start);
        assertThat(reader.positionBefore()).isEqualTo(new Position(GtidSet.parse(SERVER + ":1"), "binlog.000001", end));
        assertThat(countEvents()).isOne();
        assertThat(others).extracting(Event::type).containsExactly(EventType.PREVIOUS_GTIDS);
    }

    @Test
    void aRestartOfTheSourceEndsTheOpenTransaction() throws IOException {
        Event restart = new Event(
                new EventHeader(0, EventType.FORMAT_DESCRIPTION, 1, 0, 0).build(new byte[0], false),
                new FormatDescription(80400, 0, true, 1, false),
                "binlog.000002",
                4);
        log.addAll(List.of(query("BEGIN"), restart, query("DROP TABLE t")));

        assertThat(reader.nextTransaction()).isTrue();
        assertThat(countEvents()).isOne();
        assertThat(reader.isWhole() || reader.isOpen()).isFalse();
        assertThat(others).containsExactly(restart);
        assertThat(reader.nextTransaction()).isTrue();
    }

    private int countEvents() throws IOException {
        int count = 0;
        while (reader.nextEvent() != null) {
            count++;
        }
        return count;
    }

    private Event gtid(long number) {
        return event(
                EventType.GTID,
                new ByteSink()
                        .u8(0)
                        .bigEndian(1, 8)
                        .bigEndian(2, 8)
                        .littleEndian(number, 8)
                        .toArray());
    }

    private Event query(String sql) {
        return event(EventType.QUERY, new ByteSink().zeros(14).text(sql).toArray());
    }

    private Event commit() {
        return event(EventType.XID, new byte[8]);
    }

    private Event event(int type, byte[] body) {
        long start = offset;
        offset += Event.HEADER_LENGTH + body.length;
        byte[] bytes = new EventHeader(0, type, 1, offset, 0).build(body, false);
        return new Event(bytes, new FormatDescription(80400, 0, false, 1, false), "binlog.000001", start);
    }
}
