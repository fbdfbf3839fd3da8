package dev.baton.applier.engine;

import static java.util.Objects.requireNonNull;

import dev.baton.applier.binlog.EventLog;
import dev.baton.applier.error.StopException;
import dev.baton.applier.write.ChannelTarget;
import dev.baton.applier.write.checkpoint.Checkpoint;
import dev.baton.applier.write.connection.WriterConnection;
import java.io.IOException;
import java.sql.SQLException;
import java.util.concurrent.CancellationException;
import java.util.function.BooleanSupplier;
import org.jspecify.annotations.Nullable;

/** That this process has taken a channel over, and the checkpoint which the operator's answer is about. */
final class Ownership {
    private final BooleanSupplier stopping;
    private @Nullable Checkpoint taken;
    private long answeredSequence;
    private boolean answerLapsed;

    Ownership(BooleanSupplier stopping) {
        this.stopping = stopping;
    }

    /** The checkpoint as it was when the channel was taken over, or null before that. */
    @Nullable
    Checkpoint taken() {
        return taken;
    }

    void takeOver(ChannelTarget target, EventLog log) throws SQLException, IOException {
        WriterConnection main = lock(target);
        Checkpoint known = target.store().peek(main);
        SourceCheck.verifyStart(target.options().channel(), known, log);
        Checkpoint next = target.store().takeOver(main, known != null ? known : Checkpoint.atStartOf(log));
        target.store().unlock(main);
        taken = next;
        answeredSequence = next.sequence();
    }

    /** Reads the checkpoint, and stops if another process has taken the channel over since. */
    Checkpoint reread(ChannelTarget target) throws SQLException {
        WriterConnection main = lock(target);
        Checkpoint checkpoint = target.store().reread(main, epoch());
        target.store().unlock(main);
        return checkpoint;
    }

    /** Reads the checkpoint on what may be another server, or a restored one. */
    Checkpoint resume(ChannelTarget former, ChannelTarget next) throws SQLException {
        WriterConnection main = lock(next);
        Checkpoint found = next.store().resume(former.store(), main, epoch());
        next.store().unlock(main);
        answerLapsed = !isAnswered(found);
        return found;
    }

    void raise(ChannelTarget target) throws SQLException {
        if (taken != null) {
            target.store().requireConnected();
            long raised = target.store()
                    .raise(target.writerConnections().main(), epoch())
                    .sequence();
            answeredSequence = answeredSequence == raised - 1 ? raised : answeredSequence;
        }
    }

    boolean isAnswered(Checkpoint checkpoint) {
        return checkpoint.sequence() == answeredSequence;
    }

    boolean hasAnswerLapsed() {
        return answerLapsed;
    }

    /** A process that has been replaced fails on its successor's work. The takeover is then the cause to report. */
    StopException takeoverOrElse(ChannelTarget target, StopException stop) {
        try {
            target.store().requireAsWritten(target.writerConnections().main(), epoch());
        } catch (SQLException e) {
            stop.addSuppressed(e);
        }
        return stop;
    }

    private long epoch() {
        return requireNonNull(taken).epoch();
    }

    private WriterConnection lock(ChannelTarget target) throws SQLException {
        target.store().requireConnected();
        WriterConnection main = target.writerConnections().main();
        if (!target.store().lock(main, stopping)) {
            throw new CancellationException();
        }
        return main;
    }
}
