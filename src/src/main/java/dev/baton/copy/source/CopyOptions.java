package dev.baton.copy.source;

/**
 * How a copy works.
 *
 * @param threads how many chunks are under way at once, each with a connection to either server
 * @param chunkRows the most rows in a chunk
 */
public record CopyOptions(int threads, int chunkRows) {
    public static final int THREADS = 4;
    public static final int MOST_THREADS = 64;
    public static final int CHUNK_ROWS = 50_000;
    public static final int MOST_CHUNK_ROWS = 100_000_000;
}
