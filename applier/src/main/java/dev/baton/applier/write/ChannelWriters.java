package dev.baton.applier.write;

import dev.baton.applier.plan.OriginMarker;
import dev.baton.applier.write.batch.Batch;
import dev.baton.applier.write.batch.Write;
import dev.baton.applier.write.checkpoint.Checkpoint;
import dev.baton.applier.write.checkpoint.CheckpointStore;
import dev.baton.applier.write.connection.WriterConnection;
import java.sql.SQLException;
import java.time.Duration;
import org.jspecify.annotations.Nullable;

/** The writers on a real target. */
record ChannelWriters(String channel, WriterConnections connections, CheckpointStore store) implements Writers {
    static ChannelWriters of(ChannelTarget target) {
        return new ChannelWriters(target.options().channel(), target.writerConnections(), target.store());
    }

    @Override
    public Batch.Style batchStyle() {
        return new Batch.Style(
                connections.style().idempotent(), connections.style().rowImages());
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
            write(
                    writer,
                    new Write.Own(
                            new OriginMarker(channel, begin.origin(), begin.thread()).sql(writer, begin.sequence())));
        }
    }

    @Override
    public void write(int writer, Write step) throws SQLException {
        connections.get(writer).write(step);
    }

    @Override
    public void mark(int writer, String origin, long sequence) throws SQLException {
        write(writer, new Write.Own(new OriginMarker(channel, origin, 0).sql(writer, sequence)));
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
    }
}
