package dev.baton.applier.binlog;

import static org.assertj.core.api.Assertions.assertThat;

import com.code_intelligence.jazzer.junit.FuzzTest;
import dev.baton.applier.error.StopException;
import dev.baton.applier.plan.statements.StatementContext;
import dev.baton.applier.schema.text.CellText;
import java.io.ByteArrayInputStream;
import java.io.EOFException;
import java.io.IOException;
import java.util.HashMap;
import java.util.List;
import java.util.Map;

/** Any bytes are read down to their cells, or refused with their place. {@code seeds.sql} writes the seed logs. */
class EventsFuzzTest {
    private final Map<Long, TableMap> tables = new HashMap<>();

    @FuzzTest
    void log(byte[] file) throws IOException {
        tables.clear();
        try (EventReader reader = EventReader.fromStart(new ByteArrayInputStream(file), "the file")) {
            TransactionReader log = new TransactionReader(reader::next, Position.UNKNOWN, event -> read(event, false));
            try {
                for (Event event = log.poll(); event != null; event = log.poll()) {
                    read(event, false);
                }
            } finally {
                GtidSet gtids = log.position().gtids();
                assertThat(GtidSet.parse(gtids.toString())).isEqualTo(gtids);
            }
        } catch (StopException | EOFException e) {
            assertThat(e.getMessage())
                    .containsPattern("^the file is|offset \\d+ of the file|the file ends.*offset \\d+");
        }
    }

    private void read(Event event, boolean compressed) throws IOException {
        try {
            switch (event.type()) {
                case EventType.TABLE_MAP -> map(event);
                case EventType.PREVIOUS_GTIDS -> {
                    GtidSet gtids = GtidSet.of(event);
                    assertThat(GtidSet.parse(gtids.toString())).isEqualTo(gtids);
                }
                case EventType.QUERY, EventType.EXECUTE_LOAD_QUERY ->
                    StatementContext.timeZone(QueryEvent.parse(event));
                case EventType.TRANSACTION_PAYLOAD -> decompress(event, compressed);
                default -> rows(event);
            }
        } catch (StopException e) {
            throw e.at(event.location());
        }
    }

    private void decompress(Event payload, boolean compressed) throws IOException {
        try (EventReader inner = Payload.open(payload)) {
            for (Event event = inner.next(); event != null && !compressed; event = inner.next()) {
                read(event, true);
            }
        }
    }

    private void map(Event event) {
        TableMap table = TableMap.parse(event);
        tables.put(TableMap.tableId(event), table);
        table.encode();
    }

    private void rows(Event event) {
        TableMap table = EventType.isRows(event.type()) ? tables.get(TableMap.tableId(event)) : null;
        if (table == null) {
            return;
        }
        Cells cells = new Cells(table.layout());
        List<CellText> texts = table.columns().stream().map(CellText::new).toList();
        for (Row image : RowsEvent.parse(event).images(table.layout())) {
            cells.load(image);
            for (int rank = 0; rank < image.columns().size(); rank++) {
                int column = image.columns().get(rank);
                texts.get(column).read(cells, column);
            }
        }
    }
}
