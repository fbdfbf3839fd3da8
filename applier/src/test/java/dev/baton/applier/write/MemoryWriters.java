package dev.baton.applier.write;

import static org.assertj.core.api.Assertions.assertThat;

import dev.baton.applier.binlog.Gtid;
import dev.baton.applier.binlog.GtidSet;
import dev.baton.applier.binlog.Position;
import dev.baton.applier.binlog.SourceIdentity;
import dev.baton.applier.plan.SourceSessions;
import dev.baton.applier.schema.TableDefinition;
import dev.baton.applier.write.batch.Batch;
import dev.baton.applier.write.batch.Write;
import dev.baton.applier.write.checkpoint.Checkpoint;
import java.sql.SQLException;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Collection;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.IntSupplier;

/** A target in memory. Its data is the list of the statements that have committed. */
final class MemoryWriters implements Writers {
    /** Runs before each call that would reach a server. */
    interface Fault {
        void before(String call, int writer) throws SQLException;
    }

    /** What one commit held. */
    record Committed(Begin begin, List<String> steps, Checkpoint checkpoint) {}

    private record Open(Begin begin, List<String> steps) {}

    final List<Committed> commits = new ArrayList<>();
    volatile Fault fault = (call, writer) -> {};
    IntSupplier permitted = () -> Integer.MAX_VALUE;
    final AtomicInteger queuedCommits = new AtomicInteger();
    volatile int opened = 2;
    int checkpointReads;

    private final Map<Integer, Open> open = new ConcurrentHashMap<>();
    private Checkpoint checkpoint = new Checkpoint(
            new SourceIdentity("", 1),
            1,
            0,
            new Position(GtidSet.EMPTY, "binlog.000001", 0),
            0,
            SourceSessions.NONE,
            null);
    private String timestampDefaults;
    private volatile boolean held;
    private boolean aborted;

    synchronized Checkpoint checkpoint() {
        return checkpoint;
    }

    synchronized List<String> data() {
        return commits.stream().flatMap(commit -> commit.steps.stream()).toList();
    }

    /** As after a lost connection. */
    synchronized void abortAll() {
        aborted = false;
        open.clear();
    }

    @Override
    public Batch.Style batchStyle() {
        return new Batch.Style(false, false);
    }

    @Override
    public Duration netTimeout() {
        return Duration.ofSeconds(30);
    }

    @Override
    public String timestampDefaults() {
        return timestampDefaults;
    }

    @Override
    public void setTimestampDefaults(String value) {
        timestampDefaults = value;
    }

    @Override
    public void begin(int writer, Begin begin) throws SQLException {
        fault.before("begin", writer);
        assertThat(open.put(writer, new Open(begin, new ArrayList<>())))
                .as("the writer's open transaction")
                .isNull();
    }

    @Override
    public void write(int writer, List<Write> steps) throws SQLException {
        assertThat(writer).as("an open writer").isLessThan(opened);
        for (Write step : steps) {
            String sql = ((Write.Own) step).sql().strip();
            fault.before(sql, writer);
            assertThat(checkpoint().sequence())
                    .as("the last commit when a statement runs")
                    .isEqualTo(open.get(writer).begin.sequence() - 1);
            open.get(writer).steps.add(sql);
        }
    }

    @Override
    public void mark(int writer, String origin, long thread, long sequence) throws SQLException {
        fault.before("mark", writer);
    }

    @Override
    public void relyOnForeignKeys(int writer) {
        assertThat(open).containsKey(writer);
    }

    @Override
    public void flush(int writer) throws SQLException {
        fault.before("flush", writer);
    }

    @Override
    public void commit(int writer, Checkpoint next) throws SQLException {
        fault.before("commit", writer);
        synchronized (this) {
            assertThat(next.sequence()).as("the order of commits").isEqualTo(checkpoint.sequence() + 1);
            Open done = open.remove(writer);
            commits.add(new Committed(done.begin, done.steps, next));
            checkpoint = next;
            notifyAll();
        }
        fault.before("the answer to commit", writer);
    }

    @Override
    public int reserve(int wanted) {
        return Math.min(wanted, permitted.getAsInt());
    }

    @Override
    public int open(int count) {
        assertThat(open.keySet()).as("the busy writers").allMatch(writer -> writer < count);
        opened = count;
        return count;
    }

    @Override
    public void holdDefinitions(Collection<TableDefinition> tables) throws SQLException {
        fault.before("hold", MAIN);
        held = true;
    }

    @Override
    public void releaseDefinitions() {
        held = false;
    }

    /** Its timeout passes as soon as any writer has failed. */
    @Override
    public synchronized void awaitCommit(int writer, Gtid gtid) throws SQLException {
        while (!checkpoint.position().gtids().contains(gtid)) {
            if (aborted) {
                throw new SQLException("timed out");
            }
            try {
                wait();
            } catch (InterruptedException e) {
                throw new SQLException(e);
            }
        }
    }

    @Override
    public void queueCommit(int writer, Checkpoint next) throws SQLException {
        assertThat(held).as("the definitions are held").isTrue();
        queuedCommits.incrementAndGet();
        commit(writer, next);
    }

    @Override
    public void rollback(int writer) throws SQLException {
        fault.before("rollback", writer);
        open.remove(writer);
    }

    @Override
    public synchronized void abort(int writer) {
        aborted = true;
        notifyAll();
        open.remove(writer);
    }

    @Override
    public synchronized void requireCheckpoint(long epoch, long sequence) {
        checkpointReads++;
        assertThat(sequence).isEqualTo(checkpoint.sequence());
    }
}
