package dev.baton.copy.scan;

import dev.baton.applier.support.Printable;
import java.time.Duration;
import java.util.Collection;
import java.util.Locale;
import java.util.Optional;
import java.util.concurrent.Executors;
import java.util.concurrent.ScheduledExecutorService;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.Consumer;
import java.util.function.Supplier;
import org.slf4j.LoggerFactory;

/** Says every few seconds what a long job is doing, also while that waits for a server. Thread-safe. */
public final class ProgressLog implements AutoCloseable {
    private static final Duration INTERVAL = Duration.ofSeconds(5);

    private final ScheduledExecutorService timer;
    private volatile Supplier<String> phase = () -> "is starting";

    /** @param subject what each line of the log starts with */
    public ProgressLog(String subject) {
        this(line -> LoggerFactory.getLogger(ProgressLog.class).info("{} {}", subject, Printable.of(line)), INTERVAL);
    }

    @SuppressWarnings("FutureReturnValueIgnored") // It ends with the timer.
    ProgressLog(Consumer<String> out, Duration interval) {
        String name = Thread.currentThread().getName();
        timer = Executors.newSingleThreadScheduledExecutor(work -> new Thread(work, name));
        timer.scheduleWithFixedDelay(
                () -> Optional.of(phase.get()).filter(line -> !line.isEmpty()).ifPresent(out),
                interval.toNanos(),
                interval.toNanos(),
                TimeUnit.NANOSECONDS);
    }

    /** @param line follows the subject; if it is empty, nothing is logged */
    public void show(Supplier<String> line) {
        phase = line;
    }

    /** Shows how far a loop over the items has come, as in "is creating objects: 12 of 5,000". */
    public <T> Iterable<T> over(String doing, Collection<T> items) {
        AtomicInteger begun = new AtomicInteger();
        int size = items.size();
        show(() -> String.format(Locale.ROOT, "is %s: %,d of %,d", doing, begun.get(), size));
        return () -> items.stream().peek(item -> begun.incrementAndGet()).iterator();
    }

    @Override
    public void close() {
        timer.shutdownNow();
    }
}
