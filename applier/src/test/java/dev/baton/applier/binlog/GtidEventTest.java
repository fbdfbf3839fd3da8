package dev.baton.applier.binlog;

import static org.assertj.core.api.Assertions.assertThat;

import org.junit.jupiter.api.Test;

class GtidEventTest {
    @Test
    void theLogicalClockOfAnOldServerIsNotTakenForItsVersion() {
        ByteSink out = new ByteSink().zeros(4).u8(EventType.GTID).zeros(14);
        out.u8(0).zeros(16).littleEndian(7, 8);
        out.u8(2).littleEndian(90_000, 8).littleEndian(90_001, 8);
        Event event = new Event(out.toArray(), new FormatDescription(50720, 0, false, 38, false), "log", 4);

        assertThat(GtidEvent.parse(event).originalVersion()).isEqualTo(50720);
    }
}
