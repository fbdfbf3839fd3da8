package dev.baton.applier.error;

import java.sql.SQLTransientException;

/** baton has found that the open transaction must be rolled back, and applied again from the checkpoint. */
public class RetryException extends SQLTransientException {
    private static final long serialVersionUID = 1L;

    public RetryException(String reason) {
        this(reason, 0);
    }

    RetryException(String reason, int errorNumber) {
        super(reason, "HY000", errorNumber);
    }
}
