package dev.baton.channel;

import dev.baton.applier.binlog.Position;
import dev.baton.applier.engine.pace.Until;
import dev.baton.applier.error.StopException;
import dev.baton.applier.support.Clock;
import dev.baton.applier.support.Printable;
import dev.baton.applier.write.Progress;
import dev.baton.copy.source.CopyStatus;
import dev.baton.text.LogFormat;
import java.io.IOException;
import java.io.PrintWriter;
import java.io.UncheckedIOException;
import java.util.List;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;
import org.slf4j.LoggerFactory;
import org.slf4j.event.Level;

/** Tells the user how each stage ended. Thread-safe. */
public final class StageOutcomes {
    private final Consumer<String> results;
    private final Consumer<LogFormat.Entry> stops;
    private final String afterEnd;
    private final String whileWaiting;
    private final Clock clock;

    /** What has stopped, and has not gone on since. */
    private final Set<String> stopped = ConcurrentHashMap.newKeySet();

    /** The command line is the one to go on with after a stop. */
    public StageOutcomes(PrintWriter out, PrintWriter err, String commandLine, LogFormat format, Clock clock) {
        this(
                out::println,
                stop -> {
                    err.println(format.line(stop));
                    err.flush();
                },
                "Then go on with: " + commandLine,
                "To change options, end this process and go on with: " + commandLine,
                clock);
    }

    /**
     * @param afterEnd the last line of a stop that has ended its stage
     * @param whileWaiting that of a stop after which the stage waits to be resumed
     */
    public StageOutcomes(
            Consumer<String> results,
            Consumer<LogFormat.Entry> stops,
            String afterEnd,
            String whileWaiting,
            Clock clock) {
        this.results = results;
        this.stops = stops;
        this.afterEnd = afterEnd;
        this.whileWaiting = whileWaiting;
        this.clock = clock;
    }

    public boolean anyStop() {
        return !stopped.isEmpty();
    }

    /** An earlier stop of this subject no longer counts for the exit status. */
    void goesOn(String subject) {
        stopped.remove(subject);
    }

    void fetched(String channel, Position end) {
        results.accept("Channel " + channel + ": fetched up to " + end + ".");
    }

    /** @param omissions what was left out though no filter names it */
    void copied(String channel, CopyStatus status, boolean finished, List<String> omissions) {
        results.accept("Channel " + channel
                + (finished ? ": copied " + status.total() : ": the copy is unfinished, at " + status) + ".");
        omissions.forEach(omission -> results.accept("  Not copied: " + Printable.of(omission) + "."));
    }

    /** @param reached the stopping point that has ended the run, if one has */
    void applied(String channel, Progress progress, @Nullable Until reached) {
        results.accept("Channel " + channel + ": applied " + progress.transactions() + " transactions with "
                + progress.rows() + " row changes, up to " + progress.committed() + "."
                + (reached == null ? "" : " It " + verb(reached, progress) + " " + reached + "."));
    }

    private static String verb(Until until, Progress progress) {
        return until.isPassed(progress.committed().gtids()) ? "was already beyond" : "has reached";
    }

    /**
     * @param subject what has stopped, such as "Channel default"
     * @param commands further lines, each with a line break before it
     */
    void stopped(String channel, String subject, StopException stop, String commands) {
        print(channel, subject, stop, commands + "\n  " + afterEnd);
    }

    void awaitsResume(String channel, String subject, StopException stop, String commands) {
        print(channel, subject, stop, commands + "\n  " + whileWaiting);
    }

    private void print(String channel, String subject, StopException stop, String commands) {
        stopped.add(subject);
        log(channel, stop, subject + " stopped: " + stop.getMessage() + commands);
    }

    /** For a stop that keeps every channel from starting. */
    public void refused(StopException stop) {
        stopped.add("Every channel");
        log(null, stop, stop.getMessage());
    }

    private void log(@Nullable String channel, StopException stop, String message) {
        stops.accept(new LogFormat.Entry(clock.now(), Level.ERROR, channel, stop.errorNumber(), message));
    }

    /** Describes any failure as a stop. Only one that is baton's own fault has its stack trace logged. */
    static StopException asStop(Throwable failure) {
        if (failure instanceof StopException stop) {
            return stop;
        }
        if (failure instanceof IOException || failure instanceof UncheckedIOException) {
            return new StopException(
                    "Cannot use a file: " + failure + ".",
                    "Check the path, its permissions and the disk's free space.");
        }
        if (failure instanceof OutOfMemoryError) {
            return new StopException("baton ran out of memory.", "Give it more, as with BATON_JAVA_OPTS=-Xmx2g.");
        }
        LoggerFactory.getLogger(StageOutcomes.class).error("Internal error", failure);
        return new StopException(
                "baton failed with " + failure.getClass().getName() + ".", "Report this, with the log's stack trace.");
    }
}
