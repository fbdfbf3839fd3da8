package dev.baton.channel;

import dev.baton.config.UsageException;
import java.io.IOException;
import java.util.List;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.Semaphore;
import java.util.concurrent.TimeUnit;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** Runs each channel's job on a thread of its own, so that one's failure leaves the others alone. */
public final class Supervisor {
    private static final long TEND_MILLIS = 250;

    private final StageOutcomes outcomes;
    private final List<Job> running = new CopyOnWriteArrayList<>();
    private final Semaphore wakeUps = new Semaphore(0);
    private volatile boolean stopping;
    private volatile @Nullable UsageException misuse;

    public Supervisor(StageOutcomes outcomes) {
        this.outcomes = outcomes;
    }

    /**
     * Returns once no job runs any more. An interrupt stops them all.
     *
     * @param newJobs is asked again and again, and returns each job once
     */
    public void run(Supplier<List<Job>> newJobs) {
        boolean interrupted = false;
        do {
            for (Job job : stopping ? List.<Job>of() : next(newJobs)) {
                start(job);
            }
            try {
                if (!running.isEmpty() && !wakeUps.tryAcquire(TEND_MILLIS, TimeUnit.MILLISECONDS)) {
                    running.forEach(Job::tend);
                }
            } catch (InterruptedException e) {
                interrupted = true;
                stop();
            }
        } while (!running.isEmpty());
        if (interrupted) {
            Thread.currentThread().interrupt();
        }
        if (misuse != null) {
            throw misuse;
        }
    }

    /** For any thread. */
    public void stop() {
        stopping = true;
        running.forEach(Job::stop);
    }

    /** See {@link Job#standsBy}. */
    public boolean standsBy(String channel) {
        return running.stream().anyMatch(job -> job.channel().equals(channel) && job.standsBy());
    }

    /** Whether it was asked to stop, rather than ending by itself. */
    public boolean wasStopped() {
        return stopping;
    }

    private List<Job> next(Supplier<List<Job>> newJobs) {
        try {
            return newJobs.get();
        } catch (UsageException e) {
            refuse(e);
            return List.of();
        }
    }

    private void start(Job job) {
        running.add(job);
        if (stopping) {
            job.stop();
        }
        new Thread(() -> work(job), job.channel()).start();
    }

    private void work(Job job) {
        try {
            job.run(outcomes);
        } catch (UsageException e) {
            refuse(e);
        } catch (IOException | InterruptedException | RuntimeException | Error e) {
            outcomes.stopped("Channel " + job.channel(), StageOutcomes.asStop(e));
        } finally {
            running.remove(job);
            wakeUps.release();
        }
    }

    private void refuse(UsageException e) {
        misuse = e;
        stop();
    }
}
