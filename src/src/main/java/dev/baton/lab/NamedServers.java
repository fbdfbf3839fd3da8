package dev.baton.lab;

import dev.baton.applier.mysql.ServerAddress;
import java.util.List;

/**
 * Servers that the user has named, and allowed the lab to write to.
 *
 * @param options those of {@code baton run} that say how to reach them, but for the source's URL
 */
public record NamedServers(ServerAddress source, ServerAddress target, String sourceUrl, List<String> options) {
    /** Leaves out the URLs, which can hold passwords. */
    @Override
    public String toString() {
        return source + " and " + target;
    }
}
