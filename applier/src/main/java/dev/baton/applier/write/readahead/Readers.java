package dev.baton.applier.write.readahead;

import dev.baton.applier.mysql.driver.RawQuery;
import dev.baton.applier.mysql.target.Target;
import java.sql.Connection;
import java.sql.SQLException;
import java.util.concurrent.Future;
import java.util.concurrent.LinkedBlockingQueue;
import java.util.concurrent.ThreadPoolExecutor;
import java.util.concurrent.TimeUnit;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** The threads that run queries for their reads alone, each on a connection that the channel can spare. */
final class Readers implements AutoCloseable {
    private static final Logger LOG = LoggerFactory.getLogger(Readers.class);
    private static final int MOST = 64;

    private final Target target;
    private final ThreadPoolExecutor threads = new ThreadPoolExecutor(
            MOST, MOST, 1, TimeUnit.SECONDS, new LinkedBlockingQueue<>(), task -> new Thread(task, "read-ahead"));
    private volatile int count;

    Readers(Target target) {
        this.target = target;
        threads.allowCoreThreadTimeOut(true);
    }

    /** Takes as many connections as there are to be had, or gives all back. */
    synchronized void use(boolean wanted) {
        int earlier = count;
        count = target.budget().adjust(count, wanted ? MOST : 0);
        threads.setCorePoolSize(Math.max(1, count));
        if (count < earlier) {
            target.closeIdleConnections();
        }
    }

    boolean areThere() {
        return count > 0;
    }

    /** A query that fails has only read less. The writer will meet the cause, if it concerns it. */
    Future<?> run(byte[] query) {
        return threads.submit(() -> {
            try (Connection connection = target.pool().getConnection()) {
                new RawQuery(connection).run(query, query.length);
            } catch (SQLException e) {
                LOG.debug("A read ahead failed with error {}", e.getErrorCode());
            }
        });
    }

    @Override
    public void close() {
        threads.shutdownNow();
        use(false);
    }
}
