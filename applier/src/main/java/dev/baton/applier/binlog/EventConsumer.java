package dev.baton.applier.binlog;

import java.io.IOException;

/** Takes events one by one. */
@FunctionalInterface
public interface EventConsumer {
    void accept(Event event) throws IOException;
}
