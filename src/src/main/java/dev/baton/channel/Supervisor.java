package dev.baton.channel;

import dev.baton.config.UsageException;
import java.time.Duration;
import java.util.Collections;
import java.util.Map;
import java.util.concurrent.ConcurrentSkipListMap;
import java.util.concurrent.Semaphore;
import java.util.concurrent.TimeUnit;
import org.jspecify.annotations.Nullable;

/** The channels of a process. Nothing here waits for a channel, but for the end of all of them. */
public final class Supervisor {
    private static final Duration POLL = Duration.ofMillis(250);

    private final Map<String, Channel> channels = new ConcurrentSkipListMap<>();
    private final Semaphore endings = new Semaphore(0);
    private volatile boolean ending;
    private volatile @Nullable UsageException wrongUsage;

    /** For any thread, also while the others run. Each name is added once. */
    @SuppressWarnings("FutureReturnValueIgnored") // The action cannot fail.
    public void add(Channel channel) {
        channels.put(channel.plan().name(), channel);
        channel.ended().whenComplete((nothing, failure) -> {
            if (failure != null && failure.getCause() instanceof UsageException e) {
                refuse(e);
            }
            endings.release();
        });
        if (ending) {
            channel.end();
        }
    }

    /** By name, also those that have ended. */
    public Map<String, Channel> channels() {
        return Collections.unmodifiableMap(channels);
    }

    /**
     * Returns once every channel has ended. An interrupt ends them all, and so does one that has wrong options.
     *
     * @param addChannels is called at once, and then a few times a second
     */
    public void run(Runnable addChannels) {
        boolean interrupted = false;
        int ended = 0;
        do {
            try {
                if (!ending) {
                    addChannels.run();
                }
                ended += endings.tryAcquire(POLL.toMillis(), TimeUnit.MILLISECONDS) ? 1 : 0;
            } catch (UsageException e) {
                refuse(e);
            } catch (InterruptedException e) {
                interrupted = true;
                end();
            }
        } while (ended < channels.size());
        if (interrupted) {
            Thread.currentThread().interrupt();
        }
        if (wrongUsage != null) {
            throw wrongUsage;
        }
    }

    /** For any thread. */
    public void end() {
        ending = true;
        channels.values().forEach(Channel::end);
    }

    /** Whether it was told to end, rather than ending by itself. */
    public boolean isEnding() {
        return ending;
    }

    private void refuse(UsageException e) {
        wrongUsage = e;
        end();
    }
}
