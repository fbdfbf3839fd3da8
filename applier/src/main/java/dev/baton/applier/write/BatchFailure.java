package dev.baton.applier.write;

import static java.util.Objects.requireNonNull;

import dev.baton.applier.error.StopException;
import dev.baton.applier.mysql.target.TargetErrors;
import java.sql.SQLException;

/** A batch was rolled back. Which of its transactions is at fault, if any, shows only when fewer are tried. */
public final class BatchFailure extends RuntimeException {
    private static final long serialVersionUID = 1L;

    private final int transactions;

    BatchFailure(int transactions, Exception cause) {
        super(cause);
        this.transactions = transactions;
    }

    public StopException asStop() {
        return getCause() instanceof SQLException e
                ? TargetErrors.stop("Writing the checkpoint", e)
                : (StopException) requireNonNull(getCause());
    }

    int transactions() {
        return transactions;
    }
}
