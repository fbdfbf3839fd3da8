package dev.baton.it.harness;

/**
 * A place in a server's binary log.
 *
 * @param gtids all executed up to there; empty with GTIDs off
 */
public record Position(String file, long offset, String gtids) {
    /** Whether a reader of the same log has come this far when it stands at the given place. */
    public boolean isReachedAt(String readerFile, long readerOffset) {
        int order = readerFile.compareTo(file);
        return order > 0 || (order == 0 && readerOffset >= offset);
    }
}
