package dev.baton.it.harness;

import java.sql.SQLException;

/** A statement of a test failed. */
public final class SqlFailure extends RuntimeException {
    private static final long serialVersionUID = 1L;
    private static final int SHOWN_LENGTH = 500;

    private final int errorNumber;

    public SqlFailure(String sql, SQLException cause) {
        super(
                "error %d (%s) in: %s"
                        .formatted(
                                cause.getErrorCode(),
                                cause.getMessage(),
                                sql.substring(0, Math.min(sql.length(), SHOWN_LENGTH))),
                cause);
        errorNumber = cause.getErrorCode();
    }

    public int errorNumber() {
        return errorNumber;
    }
}
