package dev.baton.applier.write;

import dev.baton.applier.binlog.Gtid;
import dev.baton.applier.plan.TransactionEnd;
import dev.baton.applier.support.Clock;
import dev.baton.applier.write.batch.Batch;
import dev.baton.applier.write.batch.Write;
import java.util.List;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** Gathers whole transactions into batches or series, and hands each to the pipeline when it is full. */
final class Batcher {
    /** Bookkeeping of other batons is committed only after so much of it, so that the relay log can be purged. */
    private static final int QUIET_TRANSACTIONS = 10_000;

    private final Supplier<Batch.Style> style;
    private final AcceptedPosition position;
    private final BatchLimits limits;
    private final Pipeline pipeline;
    private final Clock clock;
    private final Runnable beforeWriting;

    /** It comes before the batch in the log. */
    private Series series = new Series();

    private Batch batch;
    private String origin = "";
    private int transactions;
    private long startNanos;
    private boolean worthCommitting;

    Batcher(
            Supplier<Batch.Style> style,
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
        batch = new Batch(style());
    }

    boolean isEmpty() {
        return batch.isEmpty() && series.transactions().isEmpty();
    }

    /** @param bookkeeping whether it only commits along with others, and so does not count for a batch's size */
    void add(OpenTransaction transaction, String transactionOrigin, TransactionEnd end, boolean bookkeeping) {
        boolean otherOrigin = !transaction.held.isEmpty() && !transactionOrigin.equals(origin);
        if (!batch.isEmpty() && (otherOrigin || transaction.gtid != null)) {
            submit();
        }
        if (position.uncommittedTransactions() == 0 && series.transactions().isEmpty()) {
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
        if (transaction.gtid != null && batch.weight() >= BatchLimits.SMALL) {
            // In a series, the next one would not wait that long for it.
            submitSeries();
            submit(endBatch(transaction.gtid));
        } else if (transaction.gtid != null) {
            series.add(endBatch(transaction.gtid), transaction.held);
        }
        if (isFull() && (!series.transactions().isEmpty() || isFullOnceAWriterIsFree())) {
            submit();
        }
    }

    /** The commit that frees the writer may show that larger batches pay, or that they need another style. */
    private boolean isFullOnceAWriterIsFree() {
        long start = clock.nanos();
        pipeline.awaitWriter(batch);
        startNanos += clock.nanos() - start;
        return isFull() || !batch.style().equals(style());
    }

    /** Until the target's speed is known, read-ahead may yet need the whole before images. */
    private Batch.Style style() {
        return limits.knowsSpeed() ? style.get() : new Batch.Style(style.get().keepsOrder(), false);
    }

    private boolean isFull() {
        int alone = series.transactions().size();
        return alone >= Series.LONGEST
                || ((worthCommitting || alone > 0)
                        && limits.isFull(
                                alone + transactions,
                                series.weight() + batch.weight(),
                                batch.tableCount(),
                                clock.nanos() - startNanos,
                                pipeline.load()));
    }

    private Submission endBatch(@Nullable Gtid gtid) {
        Commit commit = position.nextCommit();
        Submission ended = new Submission(
                batch,
                transactions,
                new Begin(gtid, origin, 0, commit.checkpoint().sequence()),
                commit);
        batch = new Batch(style());
        transactions = 0;
        worthCommitting = false;
        return ended;
    }

    private void submit() {
        submitSeries();
        if (worthCommitting) {
            submit(endBatch(null));
        }
    }

    private void submit(Submission next) {
        beforeWriting.run();
        pipeline.submit(next);
        limits.onSubmit();
    }

    private void submitSeries() {
        Series full = series;
        series = new Series();
        if (full.transactions().size() < Series.SHORTEST) {
            full.transactions().forEach(this::submit);
        } else {
            beforeWriting.run();
            pipeline.submit(full);
            limits.onSubmit();
        }
    }

    /** Hands over a part of a transaction that is open on the main writer. */
    void submitPart(List<Write> steps) {
        Batch part = new Batch(style());
        steps.forEach(part::add);
        pipeline.submitPart(part);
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
        submit();
        pipeline.drain();
    }
}
