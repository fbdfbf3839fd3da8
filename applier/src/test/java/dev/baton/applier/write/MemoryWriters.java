package dev.baton.applier.write;

import static org.assertj.core.api.Assertions.assertThat;

import dev.baton.applier.binlog.GtidSet;
import dev.baton.applier.binlog.Position;
import dev.baton.applier.binlog.SourceIdentity;
import dev.baton.applier.plan.SourceSessions;
import dev.baton.applier.write.batch.Batch;
import dev.baton.applier.write.batch.Write;
import dev.baton.applier.write.checkpoint.Checkpoint;
import java.sql.SQLException;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;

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

    synchronized Checkpoint checkpoint() {
        return checkpoint;
    }

    synchronized List<String> data() {
        return commits.stream().flatMap(commit -> commit.steps.stream()).toList();
    }

    /** As after a lost connection. */
    void abortAll() {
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
    public void write(int writer, Write step) throws SQLException {
        String sql = ((Write.Own) step).sql().strip();
        fault.before(sql, writer);
        open.get(writer).steps.add(sql);
    }

    @Override
    public void mark(int writer, String origin, long sequence) throws SQLException {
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
        }
        fault.before("the answer to commit", writer);
    }

    @Override
    public void rollback(int writer) throws SQLException {
        fault.before("rollback", writer);
        abort(writer);
    }

    @Override
    public void abort(int writer) {
        open.remove(writer);
    }

    @Override
    public synchronized void requireCheckpoint(long epoch, long sequence) {
        checkpointReads++;
        assertThat(sequence).isEqualTo(checkpoint.sequence());
    }
}
