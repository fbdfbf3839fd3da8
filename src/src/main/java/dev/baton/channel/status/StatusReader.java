package dev.baton.channel.status;

import dev.baton.applier.binlog.TransactionStart;
import dev.baton.applier.engine.pace.ApplyControls;
import dev.baton.applier.engine.pace.Until;
import dev.baton.applier.error.StopException;
import dev.baton.applier.support.Clock;
import dev.baton.channel.control.ControlFile;
import dev.baton.channel.control.Controls;
import dev.baton.channel.control.DynamicOptions;
import dev.baton.channel.control.Stage;
import dev.baton.io.relay.RelayLog;
import java.io.IOException;
import java.time.Instant;
import java.util.Collection;
import java.util.Collections;
import java.util.EnumMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.TimeUnit;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Puts a channel's status together from what the two stages wrote, the controls and the relay log. */
final class StatusReader {
    /** A backlog that was measured longer ago has gone on ageing since. */
    private static final long FRESH_MILLIS = 1000;

    private final String channel;
    private final RelayLog relay;
    private final StatusValues ioValues;
    private final StatusValues sqlValues;
    private final StageStatus io;
    private final StageStatus sql;
    private final long now;
    private boolean backlogUnknown;
    private final Map<StatusField, @Nullable Object> fields = new EnumMap<>(StatusField.class);

    StatusReader(String channel, RelayLog relay, Clock clock) throws IOException {
        this.channel = channel;
        this.relay = relay;
        boolean fetching = Stage.IO.runsIn(relay.folder());
        boolean applying = Stage.SQL.runsIn(relay.folder());
        // The SQL stage first, so that it never seems to be ahead.
        sqlValues = StatusValues.load(relay.folder(), Stage.SQL, clock);
        ioValues = StatusValues.load(relay.folder(), Stage.IO, clock);
        io = ioValues.stage(fetching);
        sql = sqlValues.stage(applying);
        now = clock.now().toEpochMilli();
    }

    ChannelStatus status() {

        boolean alive = sql.state() != ChannelState.ENDED;
        // A stage that hangs goes on saying that it has none.
        boolean told = alive && sqlValues.backlog().next() != null;
        Backlog backlog =
                told || (alive && io.position().equals(sql.position())) ? sqlValues.backlog() : measureBacklog();
        long asOf = told && now - sqlValues.backlogMillis() < FRESH_MILLIS ? sqlValues.backlogMillis() : now;
        SourceClock clock = ioValues.clock();
        TransactionStart next = backlog.next();
        long age = next == null ? 0 : clock.ageMillis(next.commitMicros(), asOf);
        long fetchLag = next == null ? clock.fetchLagMillis(asOf) : Math.min(age, clock.fetchLagMillis(asOf));
        long deferred = sqlValues.deferredMillis();
        long oldest =
                deferred == 0 ? age : Math.max(age, clock.ageMillis(TimeUnit.MILLISECONDS.toMicros(deferred), asOf));

        addWritten();
        addStages();
        long delay = addControls(backlog, age);
        ChannelStatus.Lag lag = new ChannelStatus.Lag(
                fetchLag, Math.max(0, oldest - fetchLag), delay, completeUpTo(clock, next), doubt(clock, next));
        addLag(backlog, lag);
        return new ChannelStatus(
                channel,
                Instant.ofEpochMilli(asOf),
                io,
                sql,
                backlog,
                lag,
                sqlValues.copy(),
                deferred != 0,
                sqlValues.tables(),
                Collections.unmodifiableMap(fields));
    }

    /** Unlike the lag, which is 0 between two heartbeats of an idle source, this counts only what is proven. */
    private @Nullable Instant completeUpTo(SourceClock clock, @Nullable TransactionStart next) {
        if (sqlValues.copy() != null || (next == null && (backlogUnknown || !clock.isProven()))) {
            return null;
        }
        long micros = next == null ? clock.completeMicros() : next.commitMicros();
        if (sqlValues.deferredMillis() != 0) {
            micros = Math.min(micros, TimeUnit.MILLISECONDS.toMicros(sqlValues.deferredMillis()));
        }
        return Instant.ofEpochMilli(Math.min(
                now, TimeUnit.MICROSECONDS.toMillis(micros) + clock.difference().toMillis() - 1));
    }

    private @Nullable String doubt(SourceClock clock, @Nullable TransactionStart next) {
        if (sqlValues.copy() != null) {
            return "its copy is not finished";
        }
        return next == null && !clock.isKnown() ? "its source has not yet shown how far its log goes" : null;
    }

    private Backlog measureBacklog() {
        try {
            return Backlog.measure(relay, sql.position(), sqlValues.bookmark());
        } catch (IOException | StopException unreadable) {
            backlogUnknown = true;
            return sqlValues.backlog();
        }
    }

    private void addWritten() {
        for (StatusField field : StatusField.values()) {
            StatusValues values = ioValues.text(field).isEmpty() ? sqlValues : ioValues;
            fields.put(field, field.isNumber() ? (Object) values.number(field) : values.text(field));
        }
        fields.put(StatusField.CHANNEL, channel);
        fields.put(StatusField.RELAY_LOG_SPACE, relay.sizeBytes());
    }

    private void addStages() {
        fields.put(StatusField.IO_STATE, io.detail());
        fields.put(StatusField.IO_RUNNING, io.running());
        fields.put(StatusField.SQL_STATE, sql.detail());
        fields.put(StatusField.SQL_RUNNING, sql.running());
        fields.put(StatusField.RECEIVED_TRANSACTIONS, io.transactions());
        fields.put(StatusField.APPLIED_TRANSACTIONS, sql.transactions());
        fields.put(StatusField.APPLIED_ROWS, sql.rows());
        addError(io.error(), StatusField.IO_ERRNO, StatusField.IO_ERROR, StatusField.IO_ERROR_TIME);
        addError(sql.error(), StatusField.SQL_ERRNO, StatusField.SQL_ERROR, StatusField.SQL_ERROR_TIME);
        addError(sql.error(), StatusField.ERRNO, StatusField.ERROR, StatusField.SQL_ERROR_TIME);
    }

    private void addError(
            StageStatus.@Nullable LastError error, StatusField number, StatusField text, StatusField time) {
        fields.put(number, error == null ? 0L : error.number());
        fields.put(text, error == null ? "" : error.message());
        fields.put(time, error == null ? "" : error.time().toString());
    }

    private void addLag(Backlog backlog, ChannelStatus.Lag lag) {
        TransactionStart next = backlog.next();
        // MySQL's rule: unknown unless the SQL stage runs, and either has work or would be sent any.
        boolean waits = next != null || sqlValues.deferredMillis() != 0;
        boolean known = lag.doubt() == null && sql.isRunning() && (waits || io.isRunning());
        long seconds = waits ? TimeUnit.MILLISECONDS.toSeconds(lag.totalMillis()) : 0;
        fields.put(StatusField.SECONDS_BEHIND, known ? seconds : null);
        fields.put(StatusField.LAG, lag.statedMillis());
        fields.put(StatusField.FETCH_LAG, lag.stated(lag.fetchMillis()));
        fields.put(StatusField.APPLY_LAG, lag.applyMillis());
        fields.put(StatusField.BACKLOG_TRANSACTIONS, backlog.transactions());
        fields.put(StatusField.BACKLOG_BYTES, backlog.bytes());
        fields.put(StatusField.NEXT_TRANSACTION, next == null ? "" : next.name());
        fields.put(
                StatusField.NEXT_COMMIT_TIME,
                next == null ? "" : next.committed().toString());
    }

    /** Returns the delay, in milliseconds. */
    private long addControls(Backlog backlog, long ageMillis) {
        DynamicOptions options = sqlValues.options();
        fields.put(StatusField.SET_BY_OPTIONS, options.toString());
        try {
            Controls controls = new ControlFile(relay.folder()).read();
            fields.put(StatusField.SET_BY_COMMAND, controls.dynamicOptions().toString());
            fields.put(StatusField.PAUSED, joined(controls.paused()));
            return addLimits(controls.applyControls(options), backlog, ageMillis);
        } catch (StopException | IllegalArgumentException unusable) {
            fields.put(StatusField.SET_BY_COMMAND, "Unknown. " + unusable.getMessage());
            return 0;
        }
    }

    private long addLimits(ApplyControls applyControls, Backlog backlog, long ageMillis) {
        long delay = applyControls.pace().sourceDelay().toMillis();
        boolean delayed = sql.isRunning() && backlog.next() != null && ageMillis < delay;
        fields.put(StatusField.DELAY, wholeSeconds(delay));
        fields.put(StatusField.REMAINING_DELAY, delayed ? wholeSeconds(delay - ageMillis) : null);
        List<String> conditions = Stream.concat(applyControls.ends().stream(), applyControls.holds().stream())
                .map(Until::condition)
                .toList();
        fields.put(StatusField.UNTIL_CONDITION, conditions.isEmpty() ? "None" : joined(conditions));
        List<String> skips = applyControls.skips().stream()
                .filter(skip -> !skip.isWithin(sql.position()))
                .map(TransactionStart::name)
                .toList();
        fields.put(StatusField.SKIP_COUNTER, (long) skips.size());
        fields.put(StatusField.SKIPS, joined(skips));
        return delay;
    }

    private static long wholeSeconds(long millis) {
        return (long) Math.ceil(millis / 1e3);
    }

    private static String joined(Collection<?> items) {
        return items.stream().map(Object::toString).collect(Collectors.joining(","));
    }
}
