package dev.baton.it.harness;

import java.io.IOException;
import java.util.concurrent.CompletableFuture;
import java.util.function.Supplier;

/** Runs work on a thread of its own. The common pool would hold tasks back while others block. */
public final class Background {
    /** Work that ends when its socket is closed. */
    public interface SocketWork {
        void run() throws IOException, InterruptedException;
    }

    private Background() {}

    public static CompletableFuture<Void> run(Runnable work) {
        return CompletableFuture.runAsync(work, Background::start);
    }

    public static <T> CompletableFuture<T> call(Supplier<T> work) {
        return CompletableFuture.supplyAsync(work, Background::start);
    }

    /** The thread does not keep the JVM alive. */
    public static void untilClosed(SocketWork work) {
        Thread thread = new Thread(
                () -> {
                    try {
                        work.run();
                    } catch (IOException | InterruptedException closed) {
                        // Closing a socket is how this work ends.
                    }
                },
                "proxy");
        thread.setDaemon(true);
        thread.start();
    }

    private static void start(Runnable task) {
        new Thread(task).start();
    }
}
