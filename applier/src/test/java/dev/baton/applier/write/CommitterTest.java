package dev.baton.applier.write;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.baton.applier.binlog.Event;
import dev.baton.applier.binlog.EventHeader;
import dev.baton.applier.binlog.EventType;
import dev.baton.applier.binlog.FormatDescription;
import dev.baton.applier.binlog.Gtid;
import dev.baton.applier.error.DefinitionChangedException;
import dev.baton.applier.error.RetryException;
import dev.baton.applier.plan.SourceSessions;
import dev.baton.applier.plan.TransactionEnd;
import dev.baton.applier.support.ManualClock;
import dev.baton.applier.write.batch.Write;
import dev.baton.applier.write.checkpoint.Checkpoint;
import dev.baton.applier.write.checkpoint.NonAtomicIntent;
import java.sql.SQLException;
import java.time.Duration;
import java.util.List;
import java.util.Random;
import java.util.UUID;
import java.util.stream.IntStream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;

/** Drives the committer as the applier does: after any failure it starts again from the target's checkpoint. */
class CommitterTest {
    private static final int SEEDS = 150;
    private static final long HEAP = 256 << 20;

    /** In this one, the larger transactions go in parts. */
    private static final long SMALL_HEAP = 4 << 20;

    private static final UUID SOURCE = new UUID(1, 1);
    private static final Event EVENT = formatEvent();

    /** A transaction of the log. It ends at the offset that is its number, from 1. */
    private record Logged(int number, String origin, List<String> steps, int padding, boolean direct) {}

    private final ManualClock clock = new ManualClock();
    private MemoryWriters target = new MemoryWriters();
    private BatchLimits limits = new BatchLimits(new HeapShares(HEAP));
    private AppliedCounts counts = new AppliedCounts();
    private boolean preservesGtids;

    @AfterEach
    void closeLimits() {
        limits.close();
    }

    @Test
    void eachTransactionCommitsOnceWholeAndInOrderWhateverFails() {
        int failures = 0;
        int commits = 0;
        int transactions = 0;
        int queued = 0;
        for (int seed = 0; seed < SEEDS; seed++) {
            Random random = reset(seed);
            List<Logged> log = log(random);
            Random faults = new Random(seed);
            target.fault = (call, writer) -> {
                if (faults.nextInt(60) == 0) {
                    throw new SQLException("lost at " + call);
                }
            };
            while (!apply(log)) {
                failures++;
            }
            assertHolds(log, seed);
            assertThat(counts.progress().transactions()).as("seed %d", seed).isEqualTo(log.size());
            commits += target.commits.size();
            transactions += log.size();
            queued += target.queuedCommits.get();
        }
        assertThat(queued).as("commits in a series").isGreaterThan(SEEDS);
        assertThat(failures).isGreaterThan(SEEDS);
        assertThat(commits).isLessThan(transactions * 9 / 10);
    }

    @Test
    void aFailureInABatchIsNarrowedDownToItsTransactionAndAllBeforeItCommit() {
        for (int seed = 0; seed < SEEDS; seed++) {
            Random random = reset(seed);
            List<Logged> log = log(random);
            int good = random.nextInt(log.size());
            List<String> steps = log.get(good).steps;
            String bad = steps.get(random.nextInt(steps.size()));
            target.fault = (call, writer) -> {
                if (call.equals(bad)) {
                    throw new SQLException(bad);
                }
            };
            assertThatThrownBy(() -> {
                        for (int tries = 0; tries < 100; tries++) {
                            run(log);
                        }
                    })
                    .as("seed %d", seed)
                    .isInstanceOf(SQLException.class)
                    .hasMessage(bad);
            assertHolds(log.subList(0, good), seed);
        }
    }

    @Test
    void aBatchThatStaysSmallCommitsAfterASecond() throws SQLException {
        try (Committer committer = committer()) {
            feed(committer, small(1));
            feed(committer, small(2));
            assertThat(committer.isEmpty()).isFalse();
            clock.advance(Duration.ofSeconds(1));
            feed(committer, small(3));
            assertThat(committer.isEmpty()).isTrue();
        }
        assertThat(target.commits)
                .singleElement()
                .extracting(MemoryWriters.Committed::steps)
                .isEqualTo(List.of("1", "2", "3"));
    }

    @Test
    void anotherBatonsBookkeepingCausesNoCommitOfItsOwn() throws SQLException {
        try (Committer committer = committer()) {
            committer.begin(null);
            committer.end(end(1, true));
            committer.idle();
            assertThat(target.commits).isEmpty();
            feed(committer, small(2));
            committer.idle();
        }
        assertThat(target.commits).hasSize(1);
        assertThat(target.checkpoint().position().gtids()).hasToString(SOURCE + ":1-2");
    }

    @Test
    void anIdleChannelLooksAtItsCheckpointThreeTimesInATimeout() throws SQLException {
        try (Committer committer = committer()) {
            for (int second = 0; second < 34; second++) {
                committer.idle();
                clock.advance(Duration.ofSeconds(1));
            }
        }
        assertThat(target.checkpointReads).isEqualTo(3);
    }

    @Test
    void anIntentIsWithdrawnIfTheTableChangedBeforeAnythingWasWritten() throws SQLException {
        target.fault = (call, writer) -> {
            if (call.equals("row")) {
                throw new DefinitionChangedException("altered");
            }
        };
        try (Committer committer = committer()) {
            committer.begin(null);
            committer.goDirect();
            committer.declare(new NonAtomicIntent(NonAtomicIntent.Evidence.NONE, ""), 7);
            assertThat(target.checkpoint().intent()).isNotNull();
            assertThatThrownBy(() -> committer.add(new Write.Own("row")))
                    .isInstanceOf(DefinitionChangedException.class);
        }
        assertThat(target.checkpoint().intent()).isNull();
    }

    @Test
    void aTransactionThatBeganWithOtherTimestampDefaultsIsRetried() throws SQLException {
        try (Committer committer = committer()) {
            committer.begin(null);
            committer.useTimestampDefaults("1");
            committer.goDirect();
            committer.add(new Write.Own("row"));
            committer.useTimestampDefaults("1");
            assertThatThrownBy(() -> committer.useTimestampDefaults("0")).isInstanceOf(RetryException.class);
        }
        assertThat(target.timestampDefaults()).isEqualTo("0");
    }

    private Random reset(int seed) {
        preservesGtids = seed % 3 == 0;
        limits.close();
        limits = new BatchLimits(new HeapShares(seed % 4 == 0 ? SMALL_HEAP : HEAP));
        target = new MemoryWriters();
        counts = new AppliedCounts();
        Random random = new Random(seed);
        // Writers that seem slow raise their number, and the target's limit moves.
        for (int round = seed % 4; round > 0; round--) {
            WriterCount count = limits.writerCount();
            for (int writer = count.get(); writer > 0; writer--) {
                count.sample(1, Duration.ofSeconds(1).toNanos(), clock.nanos());
            }
        }
        target.permitted = () -> random.nextInt(30) == 0 ? 2 + random.nextInt(4) : Integer.MAX_VALUE;
        return random;
    }

    private static List<Logged> log(Random random) {
        return IntStream.rangeClosed(1, 1 + random.nextInt(60))
                .mapToObj(number -> new Logged(
                        number,
                        random.nextInt(8) == 0 ? "far" : "near",
                        IntStream.rangeClosed(0, random.nextInt(4))
                                .mapToObj(step -> number + "." + step)
                                .toList(),
                        random.nextInt(8) == 0 ? 100_000 : 0,
                        random.nextInt(20) == 0))
                .toList();
    }

    private static Logged small(int number) {
        return new Logged(number, "near", List.of(Integer.toString(number)), 0, false);
    }

    /** Each commit holds just the transactions between its checkpoint and the one before, under their origin. */
    private void assertHolds(List<Logged> log, int seed) {
        int next = 0;
        for (MemoryWriters.Committed commit : target.commits) {
            List<Logged> covered =
                    log.subList(next, (int) commit.checkpoint().position().offset());
            assertThat(commit.steps())
                    .as("seed %d", seed)
                    .isEqualTo(
                            covered.stream().flatMap(one -> one.steps.stream()).toList());
            for (Logged one : covered) {
                assertThat(commit.begin().origin()).as("seed %d", seed).isEqualTo(one.origin);
                assertThat(commit.begin().gtid()).as("seed %d", seed).isEqualTo(preserved(one));
            }
            next += covered.size();
        }
        assertThat(next).as("seed %d", seed).isEqualTo(log.size());
    }

    private boolean apply(List<Logged> log) {
        try {
            return run(log);
        } catch (SQLException e) {
            return false;
        }
    }

    /** Returns false after the failure of a batch. That of a transaction which ran step by step is thrown. */
    private boolean run(List<Logged> log) throws SQLException {
        target.abortAll();
        int start = (int) target.checkpoint().position().offset();
        try (Committer committer = committer()) {
            try {
                for (Logged one : log.subList(start, log.size())) {
                    feed(committer, one);
                }
            } catch (SQLException e) {
                committer.abandon();
                throw e;
            }
            committer.abandon();
            return true;
        } catch (BatchFailure failure) {
            limits.shrinkAfter(failure);
            return false;
        }
    }

    private Committer committer() {
        Checkpoint checkpoint = target.checkpoint();
        counts.restartAt(checkpoint);
        AcceptedPosition position = new AcceptedPosition(checkpoint, null, checkpoint.source(), counts);
        return new Committer(target, position, limits, commit -> counts.confirm(commit.checkpoint()), clock);
    }

    private void feed(Committer committer, Logged one) throws SQLException {
        committer.begin(preserved(one));
        committer.setOrigin(one.origin);
        for (String step : one.steps) {
            committer.add(new Write.Own(step + " ".repeat(one.padding)));
            if (one.direct) {
                committer.goDirect();
            }
        }
        committer.end(end(one.number, false));
    }

    private Gtid preserved(Logged one) {
        return preservesGtids ? new Gtid(SOURCE, "", one.number) : null;
    }

    private static TransactionEnd end(int number, boolean quiet) {
        return new TransactionEnd(
                new Gtid(SOURCE, "", number), "binlog.000001", number, EVENT, SourceSessions.NONE, quiet);
    }

    private static Event formatEvent() {
        byte[] bytes =
                new EventHeader(0, EventType.FORMAT_DESCRIPTION, 0, 0, 0).build(FormatDescription.ownBody(false), true);
        return new Event(bytes, FormatDescription.parse(bytes), "binlog.000001", 4);
    }
}
