package dev.baton.applier.write;

import static java.util.Objects.requireNonNull;

import dev.baton.applier.binlog.Gtid;
import dev.baton.applier.mysql.target.ConnectionBudget;
import dev.baton.applier.plan.OriginMarker;
import dev.baton.applier.schema.TableDefinition;
import dev.baton.applier.support.Clock;
import dev.baton.applier.write.batch.Batch;
import dev.baton.applier.write.batch.Write;
import dev.baton.applier.write.checkpoint.Checkpoint;
import dev.baton.applier.write.checkpoint.CheckpointStore;
import dev.baton.applier.write.connection.DefinitionHold;
import dev.baton.applier.write.connection.WriterConnection;
import dev.baton.applier.write.readahead.ReadAhead;
import java.sql.SQLException;
import java.time.Duration;
import java.util.Collection;
import java.util.List;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** The writers on a real target. */
final class ChannelWriters implements Writers {
    private static final Logger LOG = LoggerFactory.getLogger(ChannelWriters.class);

    private final String channel;
    private final WriterConnections connections;
    private final CheckpointStore store;
    private final ConnectionBudget budget;
    private final ReadAhead readAhead;
    private int extra;
    private long lastRequired = -1;
    private @Nullable DefinitionHold hold;

    ChannelWriters(ChannelTarget target, Clock clock) {
        readAhead = new ReadAhead(target.target(), clock);
        channel = target.options().channel();
        connections = target.writerConnections();
        store = target.store();
        budget = target.target().budget();
    }

    @Override
    public int reserve(int wanted) {
        readAhead.idle();
        extra = budget.adjust(extra, wanted - WriterCount.LEAST);
        return WriterCount.LEAST + extra;
    }

    @Override
    public int open(int count) {
        connections.closeFrom(count);
        for (int writer = WriterCount.LEAST; writer < count; writer++) {
            try {
                connections.get(writer);
            } catch (SQLException e) {
                LOG.debug("Going on with {} writers", writer, e);
                return open(reserve(writer));
            }
        }
        return count;
    }

    @Override
    public Batch.Style batchStyle() {
        return new Batch.Style(
                connections.style().idempotent(), connections.style().rowImages() && !readAhead.isOn());
    }

    @Override
    public Duration netTimeout() {
        return connections.netTimeout();
    }

    @Override
    public @Nullable String timestampDefaults() {
        return connections.timestampDefaults();
    }

    @Override
    public void setTimestampDefaults(String value) {
        connections.setTimestampDefaults(value);
    }

    @Override
    public void begin(int writer, Begin begin) throws SQLException {
        WriterConnection connection = connections.get(writer);
        String timestampDefaults = connections.timestampDefaults();
        if (timestampDefaults != null) {
            connection.presetTimestampDefaults(timestampDefaults);
        }
        connection.begin(begin.gtid());
        if (begin.origin() != null) {
            mark(writer, begin.origin(), begin.thread(), begin.sequence());
        }
    }

    @Override
    public void write(int writer, List<Write> steps) throws SQLException {
        readAhead.write(connections.get(writer), steps);
    }

    @Override
    public void mark(int writer, String origin, long thread, long sequence) throws SQLException {
        connections.get(writer).session().queue(new OriginMarker(channel, origin, thread).sql(writer, sequence));
    }

    @Override
    public void relyOnForeignKeys(int writer) throws SQLException {
        connections.get(writer).relyOnForeignKeys();
    }

    @Override
    public void flush(int writer) throws SQLException {
        connections.get(writer).flush();
    }

    @Override
    public void commit(int writer, Checkpoint checkpoint) throws SQLException {
        store.commit(connections.get(writer), checkpoint);
    }

    @Override
    public void holdDefinitions(Collection<TableDefinition> tables) throws SQLException {
        hold = new DefinitionHold(connections.main());
        hold.take(tables);
    }

    @Override
    public void releaseDefinitions() {
        try {
            requireNonNull(hold).release();
        } catch (SQLException e) {
            LOG.debug("The hold ends with its connection", e);
            connections.close(MAIN);
        }
    }

    @Override
    public void awaitCommit(int writer, Gtid gtid) throws SQLException {
        connections.get(writer).awaitCommit(gtid);
    }

    @Override
    public void queueCommit(int writer, Checkpoint checkpoint) throws SQLException {
        store.queueCommit(
                connections.get(writer), checkpoint, requireNonNull(hold).isHeld());
    }

    @Override
    public void rollback(int writer) throws SQLException {
        connections.get(writer).rollback();
    }

    @Override
    public void abort(int writer) {
        connections.rollback(writer);
    }

    @Override
    public void requireCheckpoint(long epoch, long sequence) throws SQLException {
        store.requireUnchanged(connections.main(), epoch, sequence);
        if (sequence == lastRequired && extra == 0) {
            // A quiet channel needs only its main writer.
            connections.close(SIDE);
        }
        lastRequired = sequence;
    }

    @Override
    public boolean readsAhead() {
        return readAhead.isOn();
    }

    @Override
    public void close() {
        open(reserve(WriterCount.LEAST));
        readAhead.close();
    }
}
