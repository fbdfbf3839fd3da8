package dev.baton.applier.replay;

import static java.util.Objects.requireNonNull;

import dev.baton.applier.binlog.ByteReader;
import dev.baton.applier.binlog.ByteSink;
import dev.baton.applier.binlog.Event;
import dev.baton.applier.binlog.EventReader;
import dev.baton.applier.binlog.FormatDescription;
import dev.baton.applier.checkpoint.PreparedXaStore;
import dev.baton.applier.commit.Committer;
import dev.baton.applier.error.ErrorNumber;
import dev.baton.applier.error.StopException;
import dev.baton.applier.security.OwnerOnly;
import dev.baton.applier.types.Semantics;
import java.io.BufferedOutputStream;
import java.io.Closeable;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.nio.file.Files;
import java.sql.SQLException;
import org.jspecify.annotations.Nullable;

/**
 * Holds an XA transaction's events back until it commits. A prepared one is stored on the target with the checkpoint:
 * the source's version (4 bytes), whether the events have checksums (1), then the events.
 */
final class XaHandler implements Closeable {
    private static final String FILE = "xa";
    private static final int PREAMBLE_LENGTH = 5;

    private final Context context;
    private final Committer committer;
    private final Sieve sieve;
    private final PreparedXaStore store;
    private @Nullable OutputStream held;
    private String xid = "";
    private boolean kept;
    private boolean filtered;

    XaHandler(Context context, Committer committer, Sieve sieve) {
        this.sieve = sieve;
        this.context = context;
        this.committer = committer;
        store = new PreparedXaStore(context.options().channel());
    }

    /** Whether events are between XA START and the end of its transaction. */
    boolean isActive() {
        return held != null;
    }

    void start(String newXid, FormatDescription format) throws IOException {
        close();
        xid = newXid;
        kept = false;
        filtered = false;
        held = new BufferedOutputStream(
                Files.newOutputStream(OwnerOnly.file(context.spool().file(FILE))));
        held.write(new ByteSink()
                .littleEndian(format.version(), 4)
                .u8(format.hasChecksums() ? 1 : 0)
                .toArray());
    }

    void hold(Event event) throws IOException {
        requireNonNull(held).write(event.bytes());
    }

    void noteVerdict(boolean applies) {
        kept |= applies;
        filtered |= !applies;
    }

    void prepare(Event event, RareEvents.Replayer replayer) throws SQLException, IOException {
        if (held == null) {
            throw ByteReader.damaged("it prepares an XA transaction that did not start");
        }
        close();
        boolean onePhase = event.body().u8() != 0;
        if (onePhase) {
            replay(replayer);
            return;
        }
        if (filtered && !kept && context.options().semantics() == Semantics.NATIVE) {
            throw new StopException(
                    ErrorNumber.XA_FILTERED,
                    "The filters leave nothing of an XA transaction, which MySQL's replica cannot prepare.",
                    "Use --semantics=safe, which can.");
        }
        committer.add(store.forget(xid));
        try (InputStream in = Files.newInputStream(context.spool().file(FILE))) {
            byte[] part = in.readNBytes(PreparedXaStore.PART_SIZE);
            for (int number = 0; part.length > 0; number++) {
                committer.add(store.store(xid, number, part));
                part = in.readNBytes(PreparedXaStore.PART_SIZE);
            }
        }
    }

    void commit(String preparedXid, RareEvents.Replayer replayer) throws SQLException, IOException {
        if (sieve.isShut()) {
            rollBack(preparedXid);
            return;
        }
        committer.settle();
        try (OutputStream out =
                Files.newOutputStream(OwnerOnly.file(context.spool().file(FILE)))) {
            if (!store.load(context.destination().lanes().side(), preparedXid, out)) {
                throw new StopException(
                        ErrorNumber.XA_UNKNOWN_XID,
                        "XA transaction " + preparedXid + " commits, but it was prepared before this channel's start,"
                                + " so its changes are unknown.",
                        "Make its changes by hand and discard it with baton skip, or start the channel anew at a place"
                                + " where the source has no prepared XA transaction.");
            }
        }
        replay(replayer);
        committer.add(store.forget(preparedXid));
    }

    void rollBack(String preparedXid) throws SQLException {
        committer.add(store.forget(preparedXid));
    }

    private void replay(RareEvents.Replayer replayer) throws SQLException, IOException {
        try (InputStream in = Files.newInputStream(context.spool().file(FILE))) {
            byte[] preamble = in.readNBytes(PREAMBLE_LENGTH);
            ByteReader fields = new ByteReader(preamble, 0, preamble.length);
            FormatDescription format =
                    new FormatDescription((int) fields.unsigned(4), 0, false, Byte.MAX_VALUE, fields.u8() != 0);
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
