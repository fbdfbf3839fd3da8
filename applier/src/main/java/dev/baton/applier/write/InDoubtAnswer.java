package dev.baton.applier.write;

import dev.baton.applier.binlog.QueryEvent;
import dev.baton.applier.error.StopException;
import dev.baton.applier.plan.options.ApplierOptions;
import java.util.function.Supplier;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * What the operator has said with {@code --in-doubt}. It holds for one transaction, and only this class gives it a
 * meaning.
 */
public final class InDoubtAnswer {
    private static final Logger LOG = LoggerFactory.getLogger(InDoubtAnswer.class);

    private ApplierOptions.InDoubt answer;

    public InDoubtAnswer(ApplierOptions.InDoubt answer) {
        this.answer = answer;
    }

    /**
     * Asks whether the target has a change. False means that it is to be tried regardless.
     *
     * @param question the stop that asks it, if there is no answer yet
     */
    public boolean ask(Supplier<StopException> question) {
        if (answer == ApplierOptions.InDoubt.STOP) {
            throw question.get();
        }
        return saysApplied();
    }

    /** Stops at what cannot be tried regardless, unless the operator has dealt with it by hand. */
    public void requireApplied(StopException refusal) {
        if (!saysApplied()) {
            throw refusal;
        }
    }

    /** Like {@link #requireApplied}, for a statement that is then left out. */
    public void leaveOut(QueryEvent statement, StopException refusal) {
        requireApplied(refusal);
        LOG.info(
                "Left out the statement at {}: --in-doubt=applied says that the target has its change",
                statement.event().location());
    }

    public boolean saysApplied() {
        return answer == ApplierOptions.InDoubt.APPLIED;
    }

    public boolean saysRetry() {
        return answer == ApplierOptions.InDoubt.RETRY;
    }

    void forget() {
        answer = ApplierOptions.InDoubt.STOP;
    }
}
