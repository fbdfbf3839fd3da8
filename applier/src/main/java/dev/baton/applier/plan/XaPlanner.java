package dev.baton.applier.plan;

import static java.util.Objects.requireNonNull;

import dev.baton.applier.binlog.ByteReader;
import dev.baton.applier.binlog.Event;
import dev.baton.applier.binlog.EventReader;
import dev.baton.applier.binlog.FormatDescription;
import dev.baton.applier.binlog.Payload;
import dev.baton.applier.binlog.QueryEvent;
import dev.baton.applier.error.ErrorNumber;
import dev.baton.applier.error.StopException;
import dev.baton.applier.plan.options.ApplierOptions;
import dev.baton.applier.plan.types.Semantics;
import dev.baton.applier.support.OwnerOnly;
import dev.baton.applier.support.TempFolder;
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
final class XaPlanner implements Closeable {
    private static final int PART_SIZE = 256 << 10;
    private static final String FILE = "xa";
    private static final String SECOND_FILE = "xa-2";

    private final ApplierOptions options;
    private final TargetSchema target;
    private final TempFolder folder;
    private final Sink sink;
    private @Nullable OutputStream held;
    private @Nullable Event start;
    private @Nullable XaNarrower narrower;
    private String xid = "";
    private boolean kept;
    private boolean filtered;

    XaPlanner(ApplierOptions options, TargetSchema target, TempFolder folder, Sink sink) {
        this.options = options;
        this.target = target;
        this.folder = folder;
        this.sink = sink;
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
        narrower = new XaNarrower(target);
        held = create(FILE);
        held.write(new XaPreamble(event.format(), null).encode());
    }

    private OutputStream create(String name) throws IOException {
        return new BufferedOutputStream(Files.newOutputStream(OwnerOnly.file(folder.file(name))));
    }

    private InputStream open(String name) throws IOException {
        return Files.newInputStream(folder.file(name));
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

    void prepare(Event event, Payload.Reader<SQLException> replayer) throws SQLException, IOException {
        if (held == null) {
            throw ByteReader.damaged("it prepares an XA transaction that did not start");
        }
        close();
        boolean onePhase = event.body().u8() != 0;
        if (onePhase) {
            replay(FILE, replayer);
            return;
        }
        if (filtered && !kept && options.semantics() == Semantics.NATIVE) {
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
        XaPreamble preamble =
                new XaPreamble(first.format(), rules.hasLeftOut() ? XaPreamble.Original.of(first, options) : null);
        sink.accept(new Step.XaEnd(xid));
        try (InputStream in = new SequenceInputStream(new ByteArrayInputStream(preamble.encode()), open(SECOND_FILE))) {
            byte[] part = in.readNBytes(PART_SIZE);
            for (int number = 0; part.length > 0; number++) {
                sink.accept(new Step.XaPart(xid, number, part));
                part = in.readNBytes(PART_SIZE);
            }
        }
    }

    void commit(String preparedXid, QueryEvent query, Payload.Reader<SQLException> replayer)
            throws SQLException, IOException {
        sink.accept(new Step.XaCommit(preparedXid));
        try (OutputStream out = create(FILE)) {
            if (!target.readPreparedXa(preparedXid, out)) {
                throw new StopException(
                        ErrorNumber.XA_UNKNOWN_XID,
                        "XA transaction " + preparedXid + " commits, but it was prepared before this channel's start,"
                                + " so its changes are unknown.",
                        "Make its changes by hand and discard it with baton skip, or start the channel anew at a place"
                                + " where the source has no prepared XA transaction.");
            }
        }
        replay(fileForPresentRules(preparedXid, query), replayer);
    }

    /** Other rules may want what was not stored, and a copy made for them could not see it either. */
    private String fileForPresentRules(String preparedXid, QueryEvent query) throws SQLException, IOException {
        XaPreamble.Original original;
        try (InputStream in = open(FILE)) {
            original = XaPreamble.read(in).original();
        }
        if (original == null || original.wasNarrowedBy(options)) {
            return FILE;
        }
        try (OutputStream out = create(SECOND_FILE)) {
            if (XaOriginal.copy(original, out)) {
                return SECOND_FILE;
            }
        }
        StopException stop = new StopException(
                "XA transaction " + preparedXid + " commits, but it was prepared under other filters. What those left"
                        + " out was not stored, and " + original.file() + " no longer has it.",
                "Go on with --in-doubt=applied, which applies what they let through. If the present filters let more"
                        + " through, repair those tables with what baton verify prints.");
        sink.accept(new Step.RefusedXaCommit(query, stop));
        return FILE;
    }

    private void replay(String file, Payload.Reader<SQLException> replayer) throws SQLException, IOException {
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
