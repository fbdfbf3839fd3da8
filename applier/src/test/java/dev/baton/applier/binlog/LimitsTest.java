package dev.baton.applier.binlog;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.github.luben.zstd.Zstd;
import java.io.ByteArrayInputStream;
import java.io.EOFException;
import java.io.IOException;
import java.util.Arrays;
import org.junit.jupiter.api.Test;

class LimitsTest {
    private static final FormatDescription FORMAT = new FormatDescription(80400, 0, false, 42, false);
    private static final byte[] XID = bytes(EventType.XID, new ByteSink().zeros(8));
    private static final byte[] TWO_XIDS = new ByteSink().bytes(XID).bytes(XID).toArray();

    @Test
    void eventBeyondTheLimitIsRefusedByItsHeader() {
        assertThatThrownBy(() -> reader(claiming(Event.MAX_LENGTH + 1L)).next())
                .hasMessageContainingAll("claims a length", "offset 4 of log");
        assertThatThrownBy(() -> reader(claiming(Event.MAX_LENGTH)).next())
                .isInstanceOf(EOFException.class)
                .hasMessageContaining("log ends inside the event at offset 4");
    }

    @Test
    void compressedTransactionHasExactlyTheSizeThatItStates() throws IOException {
        byte[] compressed = Zstd.compress(TWO_XIDS);

        assertThat(countEvents(compressed, TWO_XIDS.length)).isEqualTo(2);
        for (long wrong : new long[] {0, XID.length, TWO_XIDS.length + 1, 1L << 40}) {
            assertThatThrownBy(() -> countEvents(compressed, wrong)).hasMessageContaining("decompress to");
        }
    }

    @Test
    void compressedEventIsNoLongerThanItsTransaction() {
        assertThatThrownBy(() -> countEvents(Zstd.compress(claiming(1 << 30)), XID.length))
                .hasMessageContainingAll("claims a length", "the compressed transaction at offset 4 of log");
    }

    @Test
    void damagedCompressionNamesItsPlace() {
        byte[] compressed = Zstd.compress(TWO_XIDS);
        for (byte[] damaged : new byte[][] {Arrays.copyOf(compressed, compressed.length - 3), TWO_XIDS}) {
            assertThatThrownBy(() -> countEvents(damaged, TWO_XIDS.length))
                    .hasMessageContainingAll("damaged", "offset 4 of log");
        }
    }

    @Test
    void tableMapHasEachFieldOnce() {
        ByteSink map = new ByteSink()
                .zeros(12)
                .packed(1)
                .u8(ColumnType.INT.code())
                .packed(0)
                .u8(0);
        map.u8(2).packed(1).packed(8).u8(2).packed(1).packed(8);

        assertThatThrownBy(() -> TableMap.parse(event(EventType.TABLE_MAP, map)))
                .hasMessageContaining("repeats");
    }

    private static int countEvents(byte[] compressed, long statedSize) throws IOException {
        byte[] size = new ByteSink().packed(statedSize).toArray();
        ByteSink body = new ByteSink()
                .u8(2)
                .u8(1)
                .u8(0)
                .u8(3)
                .u8(size.length)
                .bytes(size)
                .u8(0);
        try (EventReader events = Payload.open(event(EventType.TRANSACTION_PAYLOAD, body.bytes(compressed)))) {
            int count = 0;
            while (events.next() != null) {
                count++;
            }
            return count;
        }
    }

    private static byte[] claiming(long length) {
        ByteSink event = new ByteSink().bytes(XID);
        event.setLittleEndian(Event.LENGTH_OFFSET, length, 4);
        return event.toArray();
    }

    private static EventReader reader(byte[] events) {
        return new EventReader(new ByteArrayInputStream(events), "log", 4, FORMAT);
    }

    private static Event event(int type, ByteSink body) {
        return new Event(bytes(type, body), FORMAT, "log", 4);
    }

    private static byte[] bytes(int type, ByteSink body) {
        return new EventHeader(0, type, 1, 0, 0).build(body.toArray(), false);
    }
}
