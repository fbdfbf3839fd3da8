package dev.baton.tools.cutover;

import dev.baton.applier.error.StopException;
import dev.baton.applier.mysql.target.TargetErrors;
import dev.baton.applier.support.Clock;
import dev.baton.applier.support.Deadline;
import dev.baton.applier.support.Printable;
import dev.baton.channel.ChannelPlan;
import dev.baton.channel.StageOutcomes;
import dev.baton.channel.control.CutoverRecord;
import dev.baton.copy.scan.SourcePosition;
import dev.baton.text.Figures;
import java.io.IOException;
import java.io.PrintWriter;
import java.sql.SQLException;
import java.time.Duration;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Function;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/**
 * The steps of a cutover. Each can be repeated, and all that the target's application relies on but the events comes
 * before a channel's end is recorded. Events come after it, since they write.
 */
public final class Cutover implements AutoCloseable {
    private static final String AGAIN = "Remove the cause, and run the same command.";

    private final List<CutoverChannel> channels = new ArrayList<>();
    private final Duration wait;
    private final PrintWriter out;
    private final Clock clock;

    /** @param wait how long a channel may stand still, and a statement wait for a lock */
    public Cutover(Duration wait, PrintWriter out, Clock clock) {
        this.wait = wait;
        this.out = out;
        this.clock = clock;
    }

    /** @param allowsPrivilegedWrites whether {@code read_only} without {@code super_read_only} will do for its source */
    public void add(ChannelPlan plan, boolean allowsPrivilegedWrites) throws SQLException {
        channels.add(new CutoverChannel(plan, wait, allowsPrivilegedWrites));
    }

    /** Prints what it would do. Returns whether only the sources' writes, if anything, stand in its way. */
    public boolean dryRun() throws SQLException, IOException {
        List<CutoverPlan> plans = plans();
        describe(plans);
        plans.forEach(plan -> plan.writes.forEach(text -> print("Before the cutover: " + text)));
        plans.forEach(plan -> plan.obstacles.forEach(text -> print("In the way: " + text)));
        printWaysBack(plans);
        out.println("Nothing was changed.");
        return plans.stream().allMatch(plan -> plan.obstacles.isEmpty());
    }

    /** Prints what it is about to do, or refuses. */
    public void announce() throws SQLException, IOException {
        List<CutoverPlan> plans = plans();
        requireNoRefusal(plans);
        describe(plans);
    }

    public void run(StageOutcomes outcomes) throws SQLException, IOException {
        long started = clock.nanos();
        requireNoRefusal(List.of(CutoverPlan.ofChecks(channels)));
        Map<CutoverChannel, SourcePosition> ends = new LinkedHashMap<>();
        Map<CutoverChannel, SourcePosition> open = new LinkedHashMap<>();
        for (CutoverChannel channel : channels) {
            CutoverRecord earlier = channel.cutover();
            SourcePosition end = earlier == null ? channel.source.logEnd() : earlier.sourceEnd();
            ends.put(channel, end);
            if (earlier == null) {
                open.put(channel, end);
            }
        }
        try (LastTransactions last = new LastTransactions(outcomes, wait, clock)) {
            last.await(open);
        }
        // The last transactions may have brought tables, events and accounts.
        List<CutoverPlan> plans = plans();
        requireNoRefusal(plans);
        execute(plans, plan -> plan.counters);
        execute(plans, plan -> plan.accounts);
        requireNoWritesSince(ends);
        for (Map.Entry<CutoverChannel, SourcePosition> end : ends.entrySet()) {
            end.getKey().record(new CutoverRecord(end.getValue(), WayBack.start(end.getKey())), clock);
        }
        awaitEnds();
        requireNoWritesSince(ends);
        execute(plans, plan -> plan.events);
        plans.forEach(plan -> plan.notes.forEach(note -> print("Note: " + note)));
        ends.forEach((channel, end) -> print("Channel " + channel + " has ended at " + end + "."));
        printWaysBack(plans);
        out.println("The cutover took " + Figures.time((clock.nanos() - started) / 1e9)
                + ". The application can write to the target.");
    }

    private List<CutoverPlan> plans() throws SQLException, IOException {
        List<CutoverPlan> plans = new ArrayList<>();
        Map<String, List<CutoverChannel>> byTarget = channels.stream()
                .collect(Collectors.groupingBy(
                        channel -> channel.target.facts().uuid(), LinkedHashMap::new, Collectors.toList()));
        for (List<CutoverChannel> group : byTarget.values()) {
            plans.add(CutoverPlan.of(group));
        }
        return plans;
    }

    private void describe(List<CutoverPlan> plans) {
        out.println("The cutover waits for the last transaction, and then does this:");
        for (CutoverPlan plan : plans) {
            Stream.of(plan.counters, plan.accounts, plan.events)
                    .flatMap(List::stream)
                    .forEach(change -> print("  " + change));
        }
        channels.forEach(channel -> print("  End channel " + channel + " to " + channel.apply.target() + " for good"));
        plans.forEach(plan -> plan.notes.forEach(note -> print("Note: " + note)));
    }

    private static void requireNoRefusal(List<CutoverPlan> plans) {
        List<String> refusals = plans.stream()
                .flatMap(plan -> plan.refusals().stream())
                .map(Printable::of)
                .toList();
        if (!refusals.isEmpty()) {
            throw new StopException("The cutover is refused:\n  " + String.join("\n  ", refusals), AGAIN);
        }
    }

    private void requireNoWritesSince(Map<CutoverChannel, SourcePosition> ends) throws SQLException, IOException {
        for (Map.Entry<CutoverChannel, SourcePosition> end : ends.entrySet()) {
            CutoverChannel channel = end.getKey();
            SourcePosition now = channel.source.logEnd();
            if (!channel.reaches(end.getValue().position(), now)) {
                throw new StopException(
                        "The log of channel " + channel + "'s source has gone on from " + end.getValue() + " to " + now
                                + ", so the target may lack transactions.",
                        channel.cutover() == null
                                ? "Find what writes there, end that, and run the same command."
                                : "The channel has ended. See with baton verify what differs.");
            }
        }
    }

    private void execute(List<CutoverPlan> plans, Function<CutoverPlan, List<CutoverPlan.Change>> part) {
        for (CutoverPlan plan : plans) {
            for (CutoverPlan.Change change : part.apply(plan)) {
                try {
                    plan.channels.get(0).executeOnTarget(change.sql());
                } catch (SQLException e) {
                    // The server may quote the statement, and so a password's hash.
                    String reason = TargetErrors.reason(e).replaceFirst("(?s) near '.*", "");
                    throw new StopException(
                            e.getErrorCode(),
                            Printable.of("This failed on the target: " + change + ": " + reason + "."),
                            AGAIN);
                }
                print("Done: " + change);
            }
        }
    }

    private void awaitEnds() throws SQLException {
        Deadline deadline = new Deadline(clock, wait);
        for (CutoverChannel channel : channels) {
            while (channel.isApplied()) {
                if (!deadline.pause()) {
                    throw new StopException(
                            "Channel " + channel + " has been told to end, but a baton still runs it.",
                            "End that process, and run the same command.");
                }
            }
        }
    }

    private void printWaysBack(List<CutoverPlan> plans) throws SQLException, IOException {
        for (CutoverPlan plan : plans) {
            for (CutoverChannel channel : plan.channels) {
                CutoverRecord cutover = channel.cutover();
                String start = cutover != null
                        ? cutover.wayBackStart()
                        : WayBack.start(channel).isEmpty() ? "" : "AS_THE_CUTOVER_SAYS";
                out.println(Printable.lines(WayBack.describe(channel, plan.channels, start)));
            }
        }
    }

    private void print(String line) {
        out.println(Printable.of(line));
    }

    @Override
    public void close() {
        channels.forEach(CutoverChannel::close);
    }
}
