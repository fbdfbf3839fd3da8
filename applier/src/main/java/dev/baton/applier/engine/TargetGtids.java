package dev.baton.applier.engine;

import dev.baton.applier.binlog.Gtid;
import dev.baton.applier.binlog.GtidSet;
import dev.baton.applier.binlog.SourceIdentity;
import dev.baton.applier.error.StopException;
import dev.baton.applier.mysql.target.Target;
import dev.baton.applier.plan.Origins;
import java.sql.SQLException;
import java.util.UUID;
import org.jspecify.annotations.Nullable;

/** Knows which of the source's transactions the target has under their own GTIDs, whoever put them there. */
public final class TargetGtids {
    private final Target target;
    private final UUID targetUuid;
    private final boolean preserves;
    private final boolean live;
    private GtidSet executed;

    public TargetGtids(Target target, boolean preserves, SourceIdentity source) throws SQLException {
        this.target = target;
        this.preserves = preserves;
        targetUuid = UUID.fromString(target.facts().uuid());
        live = !source.uuid().isEmpty();
        executed = preserves ? target.executedGtids() : GtidSet.EMPTY;
    }

    boolean preserves() {
        return preserves;
    }

    /** Stops if the channel's options cannot carry this transaction. */
    public boolean hasAlready(@Nullable Gtid gtid) throws SQLException {
        if (gtid == null) {
            if (preserves) {
                throw new StopException(
                        "This transaction has no GTID to preserve.",
                        "Turn gtid_mode on at the source, or run without --preserve-gtids.");
            }
            return false;
        }
        if (gtid.uuid().equals(targetUuid) && (preserves || live) && !executed.contains(gtid)) {
            executed = target.executedGtids();
        }
        if (preserves) {
            return executed.contains(gtid);
        }
        if (gtid.uuid().equals(targetUuid) && executed.contains(gtid)) {
            throw Origins.nativeRing();
        }
        return false;
    }
}
