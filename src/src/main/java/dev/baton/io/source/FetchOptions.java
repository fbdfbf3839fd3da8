package dev.baton.io.source;

/**
 * How the IO stage works.
 *
 * @param serverId 0 for a random one, which is kept in the relay folder
 * @param maxRelayLogSize a file ends with the transaction that takes it to this many bytes
 * @param relayLogSpaceLimit the bytes that all files may take, plus at most one transaction; 0 for no limit
 * @param untilCaughtUp whether to end once all that the source held at the start is fetched
 */
public record FetchOptions(
        long serverId, long maxRelayLogSize, long relayLogSpaceLimit, boolean untilCaughtUp, SourceGuard guard) {
    private static final int FILES_WITHIN_LIMIT = 4;

    /** Only whole files are purged, so a space limit needs several. */
    long fileSize() {
        return relayLogSpaceLimit == 0
                ? maxRelayLogSize
                : Math.min(maxRelayLogSize, relayLogSpaceLimit / FILES_WITHIN_LIMIT);
    }
}
