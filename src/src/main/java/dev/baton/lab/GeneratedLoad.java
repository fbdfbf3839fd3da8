package dev.baton.lab;

import java.io.Writer;
import java.sql.Connection;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.CompletionService;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.ExecutorCompletionService;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;
import java.util.concurrent.atomic.AtomicLong;

/**
 * Inserts into one table, at the times of a schedule. A client that is late does not skip anything.
 *
 * @param rows in each of the schedule's transactions
 * @param hugeRows in one more transaction, which begins with the load; 0 for none
 */
public record GeneratedLoad(
        String description, LoadSchedule schedule, int clients, int rows, int rowSize, long hugeRows) implements Load {
    private static final int STATEMENT_SIZE = 256 << 10;
    private static final int ROW_OVERHEAD = 24;

    @Override
    public long transactions() {
        return schedule.transactions() + (hugeRows > 0 ? 1 : 0);
    }

    @Override
    public double seconds() {
        return schedule.seconds();
    }

    @Override
    public Writer prepare(LabServers servers) throws SQLException {
        String table = servers.createTable("events", "id BIGINT NOT NULL PRIMARY KEY, payload MEDIUMBLOB NOT NULL");
        Clients writer = new Clients(this, table);
        try {
            for (int i = 0; i < clients + (hugeRows > 0 ? 1 : 0); i++) {
                writer.connections.add(servers.source.connect());
            }
            return writer;
        } catch (SQLException e) {
            writer.close();
            throw e;
        }
    }

    private static final class Clients implements Writer {
        private final GeneratedLoad load;
        private final String table;
        private final String payload;
        private final List<Connection> connections = new ArrayList<>();
        private final ExecutorService threads = Executors.newCachedThreadPool();
        private final AtomicLong lastTransaction = new AtomicLong();
        private final AtomicLong nextId = new AtomicLong();

        Clients(GeneratedLoad load, String table) {
            this.load = load;
            this.table = table;
            payload = "x".repeat(load.rowSize());
        }

        @Override
        public void warmUp() throws SQLException {
            try (Statement statement = connections.get(0).createStatement()) {
                insert(statement, 1);
            }
        }

        @Override
        public double write(Stopwatch clock) throws SQLException, InterruptedException {
            CompletionService<Double> running = new ExecutorCompletionService<>(threads);
            List<Future<Double>> clients = new ArrayList<>();
            for (int i = 0; i < connections.size(); i++) {
                Connection connection = connections.get(i);
                boolean huge = i == load.clients();
                clients.add(running.submit(() -> huge ? writeHuge(connection) : followSchedule(connection, clock)));
            }
            double late = 0;
            try {
                for (int i = 0; i < clients.size(); i++) {
                    late = Math.max(late, running.take().get());
                }
            } catch (ExecutionException e) {
                throw e.getCause() instanceof SQLException refusal ? refusal : new SQLException(e.getCause());
            }
            return late;
        }

        /** It has no rate, and so is never late. */
        private double writeHuge(Connection connection) throws SQLException {
            try (Statement statement = connection.createStatement()) {
                insert(statement, load.hugeRows());
            }
            return 0;
        }

        private double followSchedule(Connection connection, Stopwatch clock)
                throws SQLException, InterruptedException {
            double late = 0;
            try (Statement statement = connection.createStatement()) {
                long number;
                while ((number = lastTransaction.incrementAndGet())
                        <= load.schedule().transactions()) {
                    late = Math.max(late, clock.await(load.schedule().due(number)));
                    insert(statement, load.rows());
                }
            }
            return late;
        }

        private void insert(Statement statement, long count) throws SQLException {
            int perStatement = Math.max(1, STATEMENT_SIZE / (payload.length() + ROW_OVERHEAD));
            boolean several = count > perStatement;
            if (several) {
                statement.execute("BEGIN");
            }
            long id = nextId.getAndAdd(count);
            for (long end = id + count; id < end; ) {
                StringBuilder sql =
                        new StringBuilder("INSERT INTO ").append(table).append(" VALUES ");
                for (long stop = Math.min(end, id + perStatement); id < stop; id++) {
                    sql.append('(').append(id).append(",'").append(payload).append(id + 1 < stop ? "')," : "')");
                }
                statement.execute(sql.toString());
            }
            if (several) {
                statement.execute("COMMIT");
            }
        }

        @Override
        public void close() throws SQLException {
            threads.shutdownNow();
            for (Connection connection : connections) {
                // Unlike close, this does not wait for a statement to end.
                connection.abort(Runnable::run);
            }
        }
    }
}
