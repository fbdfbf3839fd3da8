package dev.baton.applier.error;

/** A table is no longer as it was when its rows were planned. It has the number of MySQL's error for that. */
public final class DefinitionChangedException extends RetryException {
    private static final long serialVersionUID = 1L;

    public DefinitionChangedException(String reason) {
        super(reason, ErrorNumber.DEFINITION_CHANGED);
    }
}
