package dev.baton.applier.write.rows;

import dev.baton.applier.binlog.ByteSink;
import dev.baton.applier.binlog.ColumnSet;
import dev.baton.applier.binlog.EventHeader;
import dev.baton.applier.binlog.EventType;
import dev.baton.applier.binlog.FormatDescription;
import dev.baton.applier.binlog.Row;
import dev.baton.applier.binlog.RowKind;
import dev.baton.applier.mysql.target.Target;
import dev.baton.applier.mysql.target.TargetSession;
import dev.baton.applier.plan.rows.RowChange;
import dev.baton.applier.plan.rows.RowRun;
import dev.baton.applier.plan.rows.TargetTable;
import java.sql.SQLException;
import java.util.Base64;
import java.util.IdentityHashMap;
import java.util.List;

/** The {@code rows} writer: sends row images in BINLOG statements, so the server's own row applier stores them. */
public final class BinlogWriter implements RowWriter {
    private static final int STATEMENT_SIZE = 384 << 10;

    /** Without a key the server scans the table once for each event, so few large ones are best. */
    private static final int SCAN_SIZE = 4 << 20;

    private static final int EVENT_OVERHEAD = 32 << 10;
    private static final int GENERATED_KEYS_UNDERSTOOD = 80030;
    private static final int BASE64_GROUPS = 2048;
    private static final int MAX_ENCODERS = 10_000;

    private final TargetSession session;
    private final long serverId;
    private final int maxEventBytes;
    private final IdentityHashMap<TargetTable, RowEncoder> encoders = new IdentityHashMap<>();
    private final byte[] plain = new byte[3 * BASE64_GROUPS];
    private final byte[] encoded = new byte[4 * BASE64_GROUPS];
    private final ByteSink events = new ByteSink();
    private boolean hasGeneratedKey;
    private String zone = RowRun.TARGETS_ZONE;

    public BinlogWriter(TargetSession session, long serverId, boolean idempotent) throws SQLException {
        this.session = session;
        this.serverId = serverId;
        int room = session.maxStatementLength() / 4 * 3;
        maxEventBytes = room - Math.min(EVENT_OVERHEAD, room / 4);
        session.execute(preamble());
        if (idempotent) {
            session.execute("SET rbr_exec_mode = IDEMPOTENT");
        }
    }

    /** Whether the account may send row images in BINLOG statements. */
    public static boolean isPermittedOn(Target target) throws SQLException {
        return target.permits("SET gtid_next = AUTOMATIC") && target.permits(preamble());
    }

    /** What a connection must run before it sends row images. */
    private static String preamble() {
        // A format description always ends in a checksum.
        byte[] format =
                new EventHeader(0, EventType.FORMAT_DESCRIPTION, 0, 0, 0).build(FormatDescription.ownBody(false), true);
        return "BINLOG '" + Base64.getEncoder().encodeToString(format) + "'; SET gtid_next = AUTOMATIC";
    }

    @Override
    public void write(RowRun run) throws SQLException {
        if (encoders.size() > MAX_ENCODERS) {
            encoders.clear();
        }
        if (run.zone() != null && !run.zone().equals(zone)) {
            finish();
            zone = run.zone();
        }
        RowEncoder encoder = encoders.computeIfAbsent(run.table(), table -> new RowEncoder(table, serverId));
        List<RowChange> changes = run.changes();
        Row firstBefore = changes.get(0).before();
        ColumnSet before = run.table().neededBefore(firstBefore.columns());
        ColumnSet after = changes.get(0).after().columns();
        boolean scans = run.kind() != RowKind.INSERT && run.table().definition().lookupKey(before) == null;
        int limit = Math.min(scans ? SCAN_SIZE : STATEMENT_SIZE, maxEventBytes);
        boolean diffs = !run.table().layout().jsonColumns().isEmpty()
                && changes.stream()
                        .anyMatch(change -> !change.after().jsonDiffs().isEmpty());
        for (int next = 0; next < changes.size(); ) {
            RowChange first = changes.get(next);
            if (events.size() + first.length() > limit) {
                finish();
            }
            // A row near max_allowed_packet may still fit as its key and the columns that change.
            boolean shrinks = first.length() > maxEventBytes;
            ColumnSet sentBefore = shrinks ? run.table().keyOf(before) : before;
            ColumnSet sentAfter = shrinks && run.kind() == RowKind.UPDATE ? encoder.changedColumns(first) : after;
            int start = encoder.begin(run, diffs, sentBefore, sentAfter, events);
            // The server stores an empty geometry, but raises an error that keeps its event out of the binary log.
            boolean raises = encoder.hasEmptyGeometry(first);
            // An insert of no columns takes no bytes, so each needs an event of its own.
            boolean alone = shrinks || raises || first.length() == 0;
            encoder.append(first, diffs, sentBefore, sentAfter, events);
            for (next++; !alone && next < changes.size(); next++) {
                RowChange change = changes.get(next);
                if (events.size() + change.length() > limit || encoder.hasEmptyGeometry(change)) {
                    break;
                }
                encoder.append(change, diffs, sentBefore, sentAfter, events);
            }
            EventHeader.finish(events, start);
            if (raises) {
                // The next event clears that error. One that made the row fail ends the statement before it.
                encoder.appendIdleEvent(run, events);
            }
            hasGeneratedKey |= run.table().definition().hasGeneratedKey();
        }
    }

    @Override
    public void finish() throws SQLException {
        if (events.size() == 0) {
            return;
        }

        session.useOwnSyntax();
        // Defaults of the target's own columns use these, and a replayed statement may have changed them.
        session.set("time_zone", zone);
        session.set("auto_increment_increment", "DEFAULT");
        session.set("auto_increment_offset", "DEFAULT");
        if (hasGeneratedKey) {
            session.queue("SET immediate_server_version = " + GENERATED_KEYS_UNDERSTOOD);
            hasGeneratedKey = false;
        }
        appendBase64(session.begin().text("BINLOG '")).u8('\'');
        trimBuffer(3 * SCAN_SIZE);
        session.end(TargetSession.ANY_COUNT);
        // Nothing may follow in the same packet: applying rows makes the server forget that more results are to come.
        session.flush();
        session.forget("timestamp");
        session.forget("foreign_key_checks");
        session.forget("unique_checks");
    }

    @Override
    public void trimBuffer(int keptSize) {
        events.clear(keptSize);
    }

    /** In pieces, since the encoder takes only whole arrays and would allocate one for each statement. */
    private ByteSink appendBase64(ByteSink out) {
        out.truncate(out.reserve(events.size() / 3 * 4 + Long.BYTES));
        for (int start = 0; start < events.size(); start += plain.length) {
            int length = Math.min(plain.length, events.size() - start);
            byte[] piece = length == plain.length ? plain : new byte[length];
            System.arraycopy(events.array(), start, piece, 0, length);
            out.bytes(encoded, 0, Base64.getEncoder().encode(piece, encoded));
        }
        return out;
    }
}
