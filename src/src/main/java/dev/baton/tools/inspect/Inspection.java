package dev.baton.tools.inspect;

import static java.util.Objects.requireNonNull;

import com.github.benmanes.caffeine.cache.Cache;
import com.github.benmanes.caffeine.cache.Caffeine;
import dev.baton.applier.binlog.Event;
import dev.baton.applier.binlog.EventSource;
import dev.baton.applier.binlog.EventType;
import dev.baton.applier.binlog.Payload;
import dev.baton.applier.binlog.Position;
import dev.baton.applier.binlog.Row;
import dev.baton.applier.binlog.RowKind;
import dev.baton.applier.binlog.RowsEvent;
import dev.baton.applier.binlog.TableMap;
import dev.baton.applier.binlog.TransactionReader;
import dev.baton.applier.error.StopException;
import dev.baton.applier.plan.history.SourceCatalog;
import dev.baton.filters.TableName;
import dev.baton.text.Figures;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.time.Instant;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CancellationException;
import java.util.function.BooleanSupplier;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** Walks through logs, listing each event as it goes and the summary at the end. */
public final class Inspection implements Input.Reader {
    private static final int CACHED_MAPS = 2000;
    private static final int EVENTS_BETWEEN_LOOKS = 256;

    /** How much is listed ahead of the summary. */
    public enum Detail {
        NOTHING,
        EVENTS,
        ROWS
    }

    private final Listing listing;
    private final Detail detail;
    private final BooleanSupplier unread;
    private final Totals totals;
    private EventSource log = () -> null;
    private final TransactionReader transactions =
            new TransactionReader(() -> log.poll(), Position.UNKNOWN, event -> accept(event, false));
    private final Map<Long, TableView> mapped = new HashMap<>();
    private final Cache<ByteBuffer, TableView> views = Caffeine.newBuilder()
            .executor(Runnable::run)
            .maximumSize(CACHED_MAPS)
            .build();
    private @Nullable StopException fault;
    private long listed;
    private ColumnNamer namer = new ColumnNamer(SourceCatalog.NONE, Position.UNKNOWN, transactions);

    /**
     * @param top how many tables and transactions the summary names
     * @param unread whether the output has lost its reader, as behind {@code | head}
     */
    public Inspection(Listing listing, Detail detail, int top, BooleanSupplier unread) {
        this.listing = listing;
        this.detail = detail;
        this.unread = unread;
        totals = new Totals(top);
    }

    /** Returns the first thing that could not be read, or null. All before it is listed and summed up. */
    public @Nullable StopException run(List<Input> inputs) throws IOException {
        try {
            for (Input input : inputs) {
                input.read(this);
            }
        } catch (StopException e) {
            fault = e;
        } catch (CancellationException e) {
            return null;
        }
        listing.end(totals.summary(), fault == null ? null : fault.getMessage());
        return fault;
    }

    @Override
    public void readLog(EventSource events) throws IOException {
        log = events;
        for (Event event = transactions.poll(); event != null; event = transactions.poll()) {
            if (transactions.isAtFirstEvent()) {
                totals.begin(event);
                mapped.clear();
            }
            accept(event, true);
            if (transactions.isWhole()) {
                totals.commit(transactions.gtid());
                namer.endTransaction();
            }
        }
    }

    @Override
    public void readRelayLog(EventSource events, Position start, SourceCatalog catalog) throws IOException {
        namer = new ColumnNamer(detail == Detail.NOTHING ? SourceCatalog.NONE : catalog, start, transactions);
        readLog(events);
        namer = new ColumnNamer(SourceCatalog.NONE, Position.UNKNOWN, transactions);
    }

    @Override
    public void acceptPasted(Event event) throws IOException {
        accept(event, true);
    }

    private void accept(Event event, boolean inTransaction) throws IOException {
        try {
            totals.add(event, false, inTransaction);
            show(event, event);
            if (event.type() == EventType.TRANSACTION_PAYLOAD) {
                Payload.forEachEvent(event, inner -> {
                    totals.add(inner, true, true);
                    show(inner, event);
                });
            }

        } catch (StopException e) {
            throw e.at(event.location());
        }
    }

    /** @param stored the event itself, or the compressed transaction around it */
    private void show(Event event, Event stored) throws IOException {
        Event named = detail == Detail.NOTHING
                ? event
                : namer.accept(event, event.format().version());
        if (EventType.isRows(event.type())) {
            showRows(RowsEvent.parse(event), stored);
        } else if (event.type() == EventType.TABLE_MAP) {
            ByteBuffer content = ByteBuffer.wrap(named.bytes()).limit(named.bodyEnd());
            long id = TableMap.tableId(event);
            TableView view = requireNonNull(views.get(
                    content.position(TableMap.CONTENT_OFFSET), unused -> new TableView(TableMap.parse(named))));
            mapped.put(id, view);
            list(event, stored, view.map.name(), () -> EventInfo.tableMap(id, view.map));
        } else {
            list(event, stored, null, () -> EventInfo.of(event));
        }
    }

    private void showRows(RowsEvent rows, Event stored) throws IOException {
        TableView view = mapped.get(rows.tableId());
        if (view == null) {
            showUnmapped(rows, stored);
        } else {
            List<Row> images = rows.images(view.layout);
            TableName table = view.map.name();
            totals.addRows(table, rows, images.size() / 2);
            list(rows.event(), stored, table, () -> table + ", " + Figures.counted(images.size() / 2, "row"));
            for (int i = 0; detail == Detail.ROWS && i < images.size(); i += 2) {
                listing.row(
                        rows.kind() == RowKind.INSERT ? null : view.values(images.get(i)),
                        rows.kind() == RowKind.DELETE ? null : view.values(images.get(i + 1)));
            }
        }
        if (rows.endsStatement()) {
            mapped.clear();
        }
    }

    private void showUnmapped(RowsEvent rows, Event stored) throws IOException {
        list(rows.event(), stored, null, () -> "table id " + rows.tableId() + ", which is not mapped");
        if (fault == null && rows.hasRows()) {
            fault = new StopException(
                            "The rows for table id " + rows.tableId() + " cannot be read without their table map.",
                            "Include the Table_map event that comes before them.")
                    .at(stored.location());
        }
    }

    private void list(Event event, Event stored, @Nullable TableName table, Supplier<String> info) throws IOException {
        if (detail == Detail.NOTHING) {
            return;
        }
        listing.event(new ListedEvent(
                stored.file(),
                stored.offset(),
                event.bytes().length,
                Instant.ofEpochSecond(event.timestamp()),
                event.serverId(),
                EventType.name(event.type()),
                event.type() != stored.type(),
                table,
                info.get()));
        if (++listed % EVENTS_BETWEEN_LOOKS == 0 && unread.getAsBoolean()) {
            throw new CancellationException();
        }
    }
}
