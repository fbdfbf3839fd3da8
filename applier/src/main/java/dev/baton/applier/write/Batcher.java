package dev.baton.applier.write;

import dev.baton.applier.binlog.Gtid;
import dev.baton.applier.plan.TransactionEnd;
import dev.baton.applier.support.Clock;
import dev.baton.applier.write.batch.Batch;
import dev.baton.applier.write.batch.Write;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Gathers whole transactions into batches, and hands each to the pipeline when it is full. */
final class Batcher {
    /** Bookkeeping of other batons is committed only after so much of it, so that the relay log can be purged. */
    private static final int QUIET_TRANSACTIONS = 10_000;

    private final Batch.Style style;
    private final AcceptedPosition position;
    private final BatchLimits limits;
    private final Pipeline pipeline;
    private final Clock clock;
    private final Runnable beforeWriting;

    private Batch batch;
    private String origin = "";
    private int transactions;
    private long startNanos;
    private boolean worthCommitting;

    Batcher(
            Batch.Style style,
            AcceptedPosition position,
            BatchLimits limits,
            Pipeline pipeline,
            Clock clock,
            Runnable beforeWriting) {
        this.style = style;
        this.position = position;
        this.limits = limits;
        this.pipeline = pipeline;
        this.clock = clock;
        this.beforeWriting = beforeWriting;
        batch = new Batch(style);
    }

    boolean isEmpty() {
        return batch.isEmpty();
    }

    /** @param bookkeeping whether it only commits along with others, and so does not count for a batch's size */
    void add(OpenTransaction transaction, String transactionOrigin, TransactionEnd end, boolean bookkeeping) {
        if (!batch.isEmpty() && !transaction.held.isEmpty() && !transactionOrigin.equals(origin)) {
            submit(null);
        }
        if (position.uncommittedTransactions() == 0) {
            startNanos = clock.nanos();
        }
        if (batch.isEmpty()) {
            origin = transactionOrigin;
        }
        for (Write step : transaction.held) {
            if (!(step instanceof Write.Savepoint)) {
                batch.add(step);
            }
        }
        position.advance(end, transaction.rows);
        transactions += bookkeeping ? 0 : 1;
        worthCommitting |= !bookkeeping || position.uncommittedTransactions() >= QUIET_TRANSACTIONS;
        if (worthCommitting
                && limits.isFull(transactions, batch.weight(), clock.nanos() - startNanos, pipeline.load())) {
            submit(transaction.gtid);
        }
    }

    /** Hands over a part of a transaction that is open on the main writer. */
    void submitPart(List<Write> steps) {
        Batch part = new Batch(style);
        steps.forEach(part::add);
        pipeline.submitPart(part);
    }

    private void submit(@Nullable Gtid gtid) {
        beforeWriting.run();
        Batch full = batch;
        int count = transactions;
        batch = new Batch(style);
        transactions = 0;
        worthCommitting = false;
        Commit commit = position.nextCommit();
        pipeline.submit(
                full, count, new Begin(gtid, origin, 0, commit.checkpoint().sequence()), commit);
        limits.onSubmit();
    }

    /** Has the next {@link #settle} commit the position, with or without changes. */
    void requireCommit() {
        worthCommitting = true;
    }

    /** Has the next {@link #settle} commit nothing. */
    void cancelCommit() {
        worthCommitting = false;
    }

    /** Commits all that is worth it, and waits for that. */
    void settle() {
        if (worthCommitting) {
            submit(null);
        }
        pipeline.drain();
    }
}
