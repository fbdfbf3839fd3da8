package dev.baton.cli.command;

import dev.baton.lab.sandbox.Programs;
import java.time.Duration;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.TimeUnit;
import org.slf4j.LoggerFactory;

/** While it is open, SIGTERM or Ctrl-C interrupts the thread that opened it, and the process waits for its closing. */
final class Interruption implements AutoCloseable {
    private final CountDownLatch closed = new CountDownLatch(1);
    private final Thread hook;

    Interruption(Duration timeout) {
        Thread worker = Thread.currentThread();
        hook = new Thread(() -> {
            worker.interrupt();
            try {
                if (!closed.await(timeout.toMillis(), TimeUnit.MILLISECONDS)) {
                    LoggerFactory.getLogger(Interruption.class).warn("Ending without having cleaned up");
                }
            } catch (InterruptedException e) {
                Thread.currentThread().interrupt();
            }
        });
        Runtime.getRuntime().addShutdownHook(hook);
    }

    boolean hasOccurred() {
        return hook.isAlive();
    }

    @Override
    public void close() {
        closed.countDown();
        Programs.forget(hook);
    }
}
