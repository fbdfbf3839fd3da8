package dev.baton.copy.source;

/**
 * How a copy yields to its source. Zero stands for no limit throughout.
 *
 * @param threadsRunning no chunk starts while the source's {@code Threads_running} is above this
 */
public record CopyLimits(double rowsPerSecond, long bytesPerSecond, int threadsRunning) {
    public static final CopyLimits NONE = new CopyLimits(0, 0, 0);

    boolean capsRate() {
        return rowsPerSecond > 0 || bytesPerSecond > 0;
    }

    /** The time that a row of so many bytes takes at the capped rate. */
    long nanosFor(long bytes) {
        return (long) (1e9
                * Math.max(
                        rowsPerSecond > 0 ? 1 / rowsPerSecond : 0,
                        bytesPerSecond > 0 ? (double) bytes / bytesPerSecond : 0));
    }
}
