package dev.baton.applier.commit;

import dev.baton.applier.lane.Lane;
import dev.baton.applier.target.Target;
import java.sql.SQLException;
import java.time.Duration;
import org.jspecify.annotations.Nullable;

/** A channel's two writing connections, opened when first needed. Temporary tables and DDL live on the main one. */
public final class Lanes implements AutoCloseable {
    static final int MAIN = 0;
    static final int SIDE = 1;

    private final Target target;
    private final Lane.Style style;
    private final @Nullable Lane[] lanes = new Lane[2];
    private volatile @Nullable String timestampDefaults;

    public Lanes(Target target, Lane.Style style) {
        this.target = target;
        this.style = style;
    }

    Lane.Style style() {
        return style;
    }

    Duration netTimeout() {
        return target.address().netTimeout();
    }

    public Lane main() throws SQLException {
        return get(MAIN);
    }

    public Lane side() throws SQLException {
        return get(SIDE);
    }

    /** The {@code explicit_defaults_for_timestamp} that transactions open with, once a statement has asked for one. */
    @Nullable
    String timestampDefaults() {
        return timestampDefaults;
    }

    void setTimestampDefaults(String value) {
        timestampDefaults = value;
    }

    Lane get(int number) throws SQLException {
        Lane lane = lanes[number];
        if (lane == null) {
            lane = new Lane(target, style);
            lanes[number] = lane;
        }
        return lane;
    }

    /** Undoes what is open on the lane, and gives up its connection if that is broken. */
    void rollback(int number) {
        Lane lane = lanes[number];
        if (lane != null && !lane.tryRollback()) {
            close(number);
        }
    }

    public void rollback() {
        rollback(MAIN);
        rollback(SIDE);
    }

    private void close(int number) {
        Lane lane = lanes[number];
        lanes[number] = null;
        if (lane != null) {
            lane.close();
        }
    }

    @Override
    public void close() {
        close(MAIN);
        close(SIDE);
    }
}
