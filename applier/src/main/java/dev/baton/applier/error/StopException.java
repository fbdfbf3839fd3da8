package dev.baton.applier.error;

import dev.baton.applier.support.Api;
import org.jspecify.annotations.Nullable;

/** Replication cannot go on. Says where, why and what to do, and holds no passwords, and of a row only its keys. */
@Api
public final class StopException extends RuntimeException {
    /** The error number of a stop that MySQL has none for. */
    public static final int UNNUMBERED = 0;

    private static final long serialVersionUID = 1L;

    private final int errorNumber;
    private final String why;
    private final String remedy;
    private final @Nullable String where;

    /** Both texts are whole sentences. */
    public StopException(int errorNumber, String why, String remedy) {
        this(errorNumber, why, remedy, null, null);
    }

    public StopException(String why, String remedy) {
        this(UNNUMBERED, why, remedy);
    }

    private StopException(
            int errorNumber, String why, String remedy, @Nullable String where, @Nullable Throwable cause) {
        super(cause);
        this.errorNumber = errorNumber;
        this.why = why;
        this.remedy = remedy;
        this.where = where;
    }

    /** Adds the place, unless code closer to the fault already has. */
    public StopException at(String place) {
        return where != null ? this : new StopException(errorNumber, why, remedy, place, getCause());
    }

    /** Names what the stop concerns, for code that could not know. */
    public StopException about(String subject) {
        return new StopException(errorNumber, subject + ": " + why, remedy, where, getCause());
    }

    /** Adds a sentence to the reason, unless it is null. */
    public StopException explaining(@Nullable String more) {
        return more == null ? this : new StopException(errorNumber, why + " " + more, remedy, where, getCause());
    }

    /** Adds a sentence to the remedy. */
    public StopException advising(String more) {
        return new StopException(errorNumber, why, remedy + " " + more, where, getCause());
    }

    public StopException causedBy(Throwable cause) {
        return new StopException(errorNumber, why, remedy, where, cause);
    }

    /** Why and where, without the remedy. */
    @Api
    public String summary() {
        return why + (where == null ? "" : " At " + where + ".");
    }

    @Api
    public String remedy() {
        return remedy;
    }

    /** Whether it names a place in the log. */
    public boolean hasPlace() {
        return where != null;
    }

    @Api
    public int errorNumber() {
        return errorNumber;
    }

    @Override
    public String getMessage() {
        return (errorNumber == UNNUMBERED ? "" : "error " + errorNumber + ": ")
                + why
                + (where == null ? "" : "\n  At " + where + ".")
                + "\n  " + remedy;
    }
}
