package dev.baton.tools.verify;

import dev.baton.applier.error.StopException;
import dev.baton.applier.support.Clock;
import java.io.IOException;
import java.nio.file.Path;
import java.sql.SQLException;
import java.time.Duration;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Predicate;

/** Reads differing rows again and again while the target catches up, until each is cleared or confirmed. */
final class Recheck {
    private static final int KEYS_HELD = 100_000;

    /** With fewer rounds, a slow one alone could use up the time limit. */
    private static final int ROUNDS_TO_GIVE_UP = 10;

    private final Findings findings;
    private final Clock clock;
    private final Duration noProgressLimit;
    private final Map<TablePair, DifferingKeys> tables = new LinkedHashMap<>();
    private final Set<VerifiedChannel> stalled = new HashSet<>();

    Recheck(Findings findings, Duration noProgressLimit, Clock clock) {
        this.clock = clock;
        this.findings = findings;
        this.noProgressLimit = noProgressLimit;
    }

    /** The differing keys of many chunks and tables gather here, so that a lag is waited out once for all of them. */
    void add(TablePair pair, ChunkComparison chunk) throws SQLException, IOException, InterruptedException {
        chunk.addDifferingKeys(tables.computeIfAbsent(pair, DifferingKeys::new));
        if (size() >= KEYS_HELD) {
            settle();
        }
    }

    void settle() throws SQLException, IOException, InterruptedException {
        long decided = clock.nanos();
        int idleRounds = 0;
        for (int before = size(); before > 0; before = size()) {
            round();
            idleRounds = size() < before ? 0 : idleRounds + 1;
            decided = idleRounds == 0 ? clock.nanos() : decided;
            if (idleRounds >= ROUNDS_TO_GIVE_UP && clock.nanos() - decided > noProgressLimit.toNanos()) {
                giveUp(pair -> true, "some rows kept changing, and the target was never seen to equal them.");
            }
        }
        tables.clear();
    }

    private void round() throws SQLException, IOException, InterruptedException {
        Set<VerifiedChannel> channels = new HashSet<>();
        tables.keySet().forEach(pair -> channels.addAll(pair.channels()));
        CatchUp catchUp = catchUp(channels);
        Set<VerifiedChannel> behind;
        do {
            behind = catchUp.poll();
            sample();
        } while (!behind.isEmpty() && size() > 0 && catchUp.pause());
        if (size() > 0) {
            giveUpOn(behind);
        }
        for (DifferingKeys keys : List.copyOf(tables.values())) {
            failTableOnError(keys, () -> findings.add(keys.pair, keys.endRound()));
        }
    }

    /** Returns the channels that have not caught up, and will not. */
    Set<VerifiedChannel> await(Set<VerifiedChannel> channels) throws SQLException, InterruptedException {
        CatchUp catchUp = catchUp(channels);
        Set<VerifiedChannel> behind = catchUp.poll();
        while (!behind.isEmpty() && catchUp.pause()) {
            behind = catchUp.poll();
        }
        stalled.addAll(behind);
        return behind;
    }

    /** A channel that has stood still once is not waited for again. */
    private CatchUp catchUp(Set<VerifiedChannel> channels) throws SQLException {
        return new CatchUp(channels, stalled.containsAll(channels) ? Duration.ZERO : noProgressLimit, clock);
    }

    private void giveUpOn(Set<VerifiedChannel> behind) throws SQLException, IOException, InterruptedException {
        stalled.addAll(behind);
        for (VerifiedChannel channel : behind) {
            Path relayDir = channel.relayDir;
            if (relayDir != null) {
                List<DifferingKeys> own = tables.values().stream()
                        .filter(keys -> keys.pair.channels().equals(Set.of(channel)))
                        .toList();
                UnappliedChanges.decide(channel, relayDir, own, findings, clock);
            }
            giveUp(pair -> pair.channels().contains(channel), CatchUp.standsStill(channel));
        }
    }

    private void giveUp(Predicate<TablePair> chosen, String why) {
        for (DifferingKeys keys : List.copyOf(tables.values())) {
            if (chosen.test(keys.pair) && keys.size() > 0) {
                findings.of(keys.pair.table().name()).leaveUndecided(why);
                tables.remove(keys.pair);
            }
        }
    }

    private void sample() throws IOException {
        for (DifferingKeys keys : List.copyOf(tables.values())) {
            failTableOnError(keys, keys::sample);
        }
    }

    private interface Work {
        void run() throws SQLException, IOException;
    }

    private void failTableOnError(DifferingKeys keys, Work work) throws IOException {
        try {
            work.run();
        } catch (SQLException | StopException e) {
            findings.of(keys.pair.table().name()).fail(e);
            tables.remove(keys.pair);
        }
    }

    int size() {
        return tables.values().stream().mapToInt(DifferingKeys::size).sum();
    }
}
