package dev.baton.applier.engine;

import static java.util.Objects.requireNonNull;

import dev.baton.applier.binlog.ByteReader;
import dev.baton.applier.binlog.Event;
import dev.baton.applier.binlog.EventReader;
import dev.baton.applier.binlog.FormatDescription;
import dev.baton.applier.binlog.QueryEvent;
import dev.baton.applier.error.ErrorNumber;
import dev.baton.applier.error.StopException;
import dev.baton.applier.plan.EventFilter;
import dev.baton.applier.plan.SpecialEvents;
import dev.baton.applier.plan.options.ApplierOptions;
import dev.baton.applier.plan.types.Semantics;
import dev.baton.applier.support.OwnerOnly;
import dev.baton.applier.write.Committer;
import dev.baton.applier.write.checkpoint.PreparedXaStore;
import java.io.BufferedOutputStream;
import java.io.ByteArrayInputStream;
import java.io.Closeable;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.io.SequenceInputStream;
import java.nio.file.Files;
import java.sql.SQLException;
import org.jspecify.annotations.Nullable;

/**
 * Holds an XA transaction's events back until it commits. What the rules leave of a prepared one is stored on the target
 * with the checkpoint, behind an {@link XaPreamble}.
 */
final class XaHandler implements Closeable {
    private static final String FILE = "xa";
    private static final String SECOND_FILE = "xa-2";

    private final ApplyContext context;
    private final Committer committer;
    private final EventFilter eventFilter;
    private final PreparedXaStore store;
    private @Nullable OutputStream held;
    private @Nullable Event start;
    private @Nullable XaNarrower narrower;
    private String xid = "";
    private boolean kept;
    private boolean filtered;

    XaHandler(ApplyContext context, Committer committer, EventFilter eventFilter) {
        this.eventFilter = eventFilter;
        this.context = context;
        this.committer = committer;
        store = new PreparedXaStore(context.options().channel());
    }

    /** Whether events are between XA START and the end of its transaction. */
    boolean isActive() {
        return held != null;
    }

    /** @param outer the event itself, or the compressed transaction that holds it */
    void start(String newXid, Event event, Event outer) throws IOException {
        close();
        xid = newXid;
        kept = false;
        filtered = false;
        start = new Event(event.bytes(), event.format(), outer.file(), outer.offset());
        narrower =
                new XaNarrower(context.plans().filter(), context.channelTarget().charsets());
        held = create(FILE);
        held.write(new XaPreamble(event.format(), null).encode());
    }

    private OutputStream create(String name) throws IOException {
        return new BufferedOutputStream(
                Files.newOutputStream(OwnerOnly.file(context.spool().file(name))));
    }

    private InputStream open(String name) throws IOException {
        return Files.newInputStream(context.spool().file(name));
    }

    void hold(Event event) throws IOException {
        requireNonNull(held).write(event.bytes());
    }

    void noteVerdict(boolean applies) {
        kept |= applies;
        filtered |= !applies;
    }

    void noteVerdict(QueryEvent statement, boolean applies) {
        noteVerdict(applies);
        requireNonNull(narrower).noteVerdict(statement, applies);
    }

    void prepare(Event event, SpecialEvents.Replayer replayer) throws SQLException, IOException {
        if (held == null) {
            throw ByteReader.damaged("it prepares an XA transaction that did not start");
        }
        close();
        boolean onePhase = event.body().u8() != 0;
        if (onePhase) {
            replay(FILE, replayer);
            return;
        }
        if (filtered && !kept && context.options().semantics() == Semantics.NATIVE) {
            throw new StopException(
                    ErrorNumber.XA_FILTERED,
                    "The filters leave nothing of an XA transaction, which MySQL's replica cannot prepare.",
                    "Use --semantics=safe, which can.");
        }
        store(requireNonNull(start), requireNonNull(narrower));
    }

    private void store(Event first, XaNarrower rules) throws SQLException, IOException {
        try (OutputStream out = create(SECOND_FILE)) {
            replay(FILE, event -> {
                for (Event left : rules.narrow(event)) {
                    out.write(left.bytes());
                }
            });
        }
        XaPreamble preamble = new XaPreamble(
                first.format(), rules.hasLeftOut() ? XaPreamble.Original.of(first, context.options()) : null);
        committer.add(store.forget(xid));
        try (InputStream in = new SequenceInputStream(new ByteArrayInputStream(preamble.encode()), open(SECOND_FILE))) {
            byte[] part = in.readNBytes(PreparedXaStore.PART_SIZE);
            for (int number = 0; part.length > 0; number++) {
                committer.add(store.store(xid, number, part));
                part = in.readNBytes(PreparedXaStore.PART_SIZE);
            }
        }
    }

    void commit(String preparedXid, ApplierOptions.InDoubt answer, SpecialEvents.Replayer replayer)
            throws SQLException, IOException {
        if (eventFilter.isShut()) {
            rollBack(preparedXid);
            return;
        }
        committer.settle();
        try (OutputStream out = create(FILE)) {
            if (!store.load(context.channelTarget().writerConnections().side(), preparedXid, out)) {
                throw new StopException(
                        ErrorNumber.XA_UNKNOWN_XID,
                        "XA transaction " + preparedXid + " commits, but it was prepared before this channel's start,"
                                + " so its changes are unknown.",
                        "Make its changes by hand and discard it with baton skip, or start the channel anew at a place"
                                + " where the source has no prepared XA transaction.");
            }
        }
        replay(fileForPresentRules(preparedXid, answer), replayer);
        committer.add(store.forget(preparedXid));
    }

    /** Other rules may want what was not stored, and a copy made for them could not see it either. */
    private String fileForPresentRules(String preparedXid, ApplierOptions.InDoubt answer) throws IOException {
        XaPreamble.Original original;
        try (InputStream in = open(FILE)) {
            original = XaPreamble.read(in).original();
        }
        if (original == null || original.wasNarrowedBy(context.options())) {
            return FILE;
        }
        try (OutputStream out = create(SECOND_FILE)) {
            if (XaOriginal.copy(original, out)) {
                return SECOND_FILE;
            }
        }
        if (answer == ApplierOptions.InDoubt.APPLIED) {
            return FILE;
        }
        throw new StopException(
                "XA transaction " + preparedXid + " commits, but it was prepared under other filters. What those left"
                        + " out was not stored, and " + original.file() + " no longer has it.",
                "Go on with --in-doubt=applied, which applies what they let through. If the present filters let more"
                        + " through, repair those tables with what baton verify prints.");
    }

    void rollBack(String preparedXid) throws SQLException {
        committer.add(store.forget(preparedXid));
    }

    private void replay(String file, SpecialEvents.Replayer replayer) throws SQLException, IOException {
        try (InputStream in = open(file)) {
            FormatDescription format = XaPreamble.read(in).format();
            EventReader events = new EventReader(in, "the prepared XA transaction", 0, format);
            for (Event event = events.next(); event != null; event = events.next()) {
                replayer.accept(event);
            }
        }
    }

    @Override
    public void close() throws IOException {
        if (held != null) {
            held.close();
            held = null;
        }
    }
}
