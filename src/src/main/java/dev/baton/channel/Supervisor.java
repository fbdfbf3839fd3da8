package dev.baton.channel;

import dev.baton.config.UsageException;
import java.time.Duration;
import java.util.Collections;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.ConcurrentSkipListMap;
import java.util.concurrent.Semaphore;
import java.util.concurrent.TimeUnit;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/** The channels of a process. Nothing here waits for a channel, but for the end of all of them. */
public final class Supervisor {
    private static final Duration POLL = Duration.ofMillis(250);

    private final Map<String, Channel> channels = new ConcurrentSkipListMap<>();
    private final Semaphore endings = new Semaphore(0);
    private final Set<Channel> running = ConcurrentHashMap.newKeySet();
    private volatile Consumer<Channel> onAdded = channel -> {};
    private volatile Consumer<String> onRemoved = name -> {};
    private volatile boolean ending;
    private volatile @Nullable UsageException wrongUsage;

    /** To be called before the first channel is added. */
    public void observe(Consumer<Channel> added, Consumer<String> removed) {
        onAdded = added;
        onRemoved = removed;
    }

    /** For any thread, also while the others run. If the channel turns out to have wrong options, all of them end. */
    public void add(Channel channel) {
        add(channel, this::refuse);
    }

    /** Likewise, but wrong options end only this channel. It replaces an ended one of the same name. */
    @SuppressWarnings("FutureReturnValueIgnored") // The action cannot fail.
    public void add(Channel channel, Consumer<UsageException> onWrongUsage) {
        channels.put(channel.plan().name(), channel);
        running.add(channel);
        onAdded.accept(channel);
        channel.ended().whenComplete((nothing, failure) -> {
            if (failure != null && failure.getCause() instanceof UsageException e) {
                onWrongUsage.accept(e);
            }
            running.remove(channel);
            endings.release();
        });
        if (ending) {
            channel.end();
        }
    }

    /** Forgets a channel that has ended. */
    public void remove(String name) {
        channels.remove(name);
        onRemoved.accept(name);
    }

    /** By name, also those that have ended. */
    public Map<String, Channel> channels() {
        return Collections.unmodifiableMap(channels);
    }

    /**
     * Returns once every channel has ended. An interrupt ends them all, and so does one that has wrong options.
     * While there is no channel, it waits for one.
     *
     * @param addChannels is called at once, and then a few times a second
     */
    public void run(Runnable addChannels) {
        boolean interrupted = false;
        do {
            try {
                if (!ending) {
                    addChannels.run();
                }
                if (endings.tryAcquire(POLL.toMillis(), TimeUnit.MILLISECONDS)) {
                    endings.drainPermits();
                }
            } catch (UsageException e) {
                refuse(e);
            } catch (InterruptedException e) {
                interrupted = true;
                end();
            }
        } while (!running.isEmpty() || (channels.isEmpty() && !ending));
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
