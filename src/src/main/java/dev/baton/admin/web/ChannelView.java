package dev.baton.admin.web;

import dev.baton.applier.write.TableCounts;
import dev.baton.channel.control.Stage;
import dev.baton.channel.status.ChannelState;
import dev.baton.channel.status.ChannelStatus;
import dev.baton.channel.status.StageStatus;
import dev.baton.channel.status.StageStatus.LastError;
import dev.baton.filters.TableName;
import dev.baton.text.Figures;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.ToLongFunction;
import org.jspecify.annotations.Nullable;

/**
 * A channel now, and what it has done lately. Immutable, so that requests share it with no lock.
 *
 * @param stages those that this process runs
 * @param recent the last few statuses, oldest first; none while there is nothing current to show
 * @param lastErrors also those that it has since recovered from
 * @param history oldest first
 */
record ChannelView(
        String name,
        Set<Stage> stages,
        Health health,
        List<ChannelStatus> recent,
        Map<Stage, LastError> lastErrors,
        List<Moment> history) {
    private static final Duration MEMORY = Duration.ofMinutes(10);

    /** Counts are renewed four times a second, so a rate over a single second would jitter by a quarter. */
    private static final int RATE_MOMENTS = 3;

    record Moment(long millis, ChannelStatus.Lag lag, long received, long applied, long rows) {}

    /** @param rowsPerSecond applied and filtered, at present */
    record BusyTable(TableCounts.Count count, double rowsPerSecond) {}

    static ChannelView unseen(String name, Set<Stage> stages) {
        Health starting = new Health(ChannelState.STARTING, "it has not started");
        return new ChannelView(name, stages, starting, List.of(), Map.of(), List.of());
    }

    @Nullable
    ChannelStatus status() {
        return recent.isEmpty() ? null : recent.get(recent.size() - 1);
    }

    /** The view that follows this one. */
    ChannelView next(Health verdict, ChannelStatus now) {
        Map<Stage, LastError> errors = new HashMap<>(lastErrors);
        for (Stage stage : Stage.values()) {
            Optional.ofNullable(now.of(stage).error()).ifPresent(error -> errors.put(stage, error));
        }
        List<ChannelStatus> statuses =
                new ArrayList<>(recent.subList(Math.max(0, recent.size() - RATE_MOMENTS), recent.size()));
        statuses.add(now);
        long millis = now.asOf().toEpochMilli();
        List<Moment> moments = new ArrayList<>(history);
        moments.removeIf(moment -> moment.millis() < millis - MEMORY.toMillis() || moment.millis() >= millis);
        StageStatus sql = now.sql();
        moments.add(new Moment(millis, now.lag(), now.io().transactions(), sql.transactions(), sql.rows()));
        return new ChannelView(name, stages, verdict, statuses, errors, moments);
    }

    /** For when no current status can be had. */
    ChannelView withoutStatus(Health verdict) {
        return new ChannelView(name, stages, verdict, List.of(), lastErrors, history);
    }

    /** How fast a count was rising at a moment of the history, each second. NaN for the first. */
    double rate(int moment, ToLongFunction<Moment> count) {
        if (moment < 1) {
            return Double.NaN;
        }
        Moment now = history.get(moment);
        Moment then = history.get(Math.max(0, moment - RATE_MOMENTS));
        return Figures.perSecond(count.applyAsLong(now) - count.applyAsLong(then), now.millis() - then.millis());
    }

    /** By their present rate, and among equals by their totals. */
    List<BusyTable> busiestTables(ChannelStatus now) {
        ChannelStatus then = recent.get(0);
        long millis = Duration.between(then.asOf(), now.asOf()).toMillis();
        Map<TableName, Long> earlier = new HashMap<>();
        then.tables().forEach(count -> earlier.put(count.table(), total(count)));
        return now.tables().stream()
                .map(count -> new BusyTable(
                        count, Figures.perSecond(total(count) - earlier.getOrDefault(count.table(), 0L), millis)))
                .sorted(Comparator.comparingDouble(BusyTable::rowsPerSecond)
                        .thenComparingLong(table -> total(table.count()))
                        .reversed())
                .toList();
    }

    private static long total(TableCounts.Count count) {
        return count.applied() + count.filtered();
    }
}
