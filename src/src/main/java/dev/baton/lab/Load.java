package dev.baton.lab;

import java.io.IOException;
import java.sql.SQLException;

/** What is written to the source during an experiment. */
public sealed interface Load permits GeneratedLoad, RecordedLoad {
    /** One sentence. */
    String description();

    /** How many transactions it has. */
    long transactions();

    /** How long it is meant to take. */
    double seconds();

    /** Gives source and target the same tables. Closing the result ends the load, if that is still running. */
    Writer prepare(LabServers servers) throws SQLException, IOException, InterruptedException;

    /** A load that is ready to start. */
    interface Writer extends AutoCloseable {
        /** Writes a transaction that does not count, if the load can make one up. */
        default void warmUp() throws SQLException {}

        /** Returns when all is committed, with the most seconds by which it has been behind its schedule. */
        double write(Stopwatch clock) throws SQLException, IOException, InterruptedException;

        @Override
        void close() throws SQLException;
    }
}
