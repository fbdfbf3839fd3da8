package dev.baton.tools.cutover;

import dev.baton.applier.binlog.Position;
import dev.baton.applier.write.checkpoint.Checkpoint;
import dev.baton.applier.write.checkpoint.CheckpointStore;
import dev.baton.channel.control.Controls;
import dev.baton.channel.control.DynamicOptions;
import dev.baton.copy.scan.HiddenTables;
import dev.baton.copy.scan.SourcePosition;
import dev.baton.copy.target.CopyNeeds;
import dev.baton.filters.TableName;
import java.io.IOException;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Set;
import java.util.TreeSet;
import java.util.stream.Stream;

/** What a cutover would do to one target at this moment, and what keeps it from that. Making one changes nothing. */
final class CutoverPlan {
    /**
     * A statement for the target.
     *
     * @param sql may hold a password's hash, so only the description is ever shown
     */
    record Change(String description, String sql) {
        @Override
        public String toString() {
            return description;
        }
    }

    /** How a source can still commit. That is expected until just before the cutover. */
    final Set<String> writes = new LinkedHashSet<>();

    final Set<String> obstacles = new LinkedHashSet<>();
    final Set<String> notes = new LinkedHashSet<>();
    final List<Change> counters = new ArrayList<>();
    final List<Change> accounts = new ArrayList<>();
    final List<Change> events = new ArrayList<>();

    final List<CutoverChannel> channels;

    /** Those that have not ended. Once one has, its counters and accounts are the application's. */
    private final List<CutoverChannel> open = new ArrayList<>();

    private CutoverPlan(List<CutoverChannel> channels) {
        this.channels = channels;
    }

    /** Only what keeps the channels from being cut over. */
    static CutoverPlan ofChecks(List<CutoverChannel> channels) throws SQLException, IOException {
        CutoverPlan plan = new CutoverPlan(channels);
        for (CutoverChannel channel : channels) {
            SourceWrites.check(channel, plan);
            if (channel.cutover() == null) {
                plan.open.add(channel);
                plan.checkProgress(channel);
                plan.checkControls(channel);
            }
        }
        return plan;
    }

    /** @param channels all to one target */
    static CutoverPlan of(List<CutoverChannel> channels) throws SQLException, IOException {
        CutoverPlan plan = ofChecks(channels);
        if (!plan.open.isEmpty()) {
            AutoIncrementPlan.plan(plan.open, plan);
            AccountPlan.plan(plan.open, plan);
        }
        EventPlan.plan(channels, plan);
        plan.noteOtherChannels();
        return plan;
    }

    List<String> refusals() {
        return Stream.concat(writes.stream(), obstacles.stream()).toList();
    }

    private void checkProgress(CutoverChannel channel) throws SQLException {
        Checkpoint checkpoint = channel.checkpoint();
        if (checkpoint == null) {
            obstacles.add("The target does not know channel " + channel + ". Give the options of its baton run.");
            return;
        }
        SourcePosition end = channel.source.logEnd();
        Position applied = checkpoint.position();
        boolean sameServer = List.of(channel.source.server().uuid(), "")
                .contains(checkpoint.source().uuid());
        if (!sameServer && (!applied.gtids().overlaps(end.position().gtids()) || end.isBehind(applied))) {
            obstacles.add("Channel " + channel + " follows " + checkpoint.source() + ", and " + channel.source.address()
                    + " has not taken over from that. Check --source.");
        }
        if (CopyNeeds.isDue(channel.apply.options(), channel.target)) {
            obstacles.add("Channel " + channel + " has tables to copy under these options. Let baton run finish that.");
        }
        List<TableName> hidden = channel.askSource(
                "Reading the account's grants",
                connection ->
                        HiddenTables.of(connection, channel.apply.options().filters(), channel::replicates));
        if (!hidden.isEmpty()) {
            obstacles.add(HiddenTables.describe(hidden) + " " + HiddenTables.REMEDY);
        }
    }

    private void checkControls(CutoverChannel channel) throws SQLException, IOException {
        Controls controls = channel.controls();
        DynamicOptions options = controls.dynamicOptions().over(channel.apply.dynamicOptions());
        String subject = "Channel " + channel;
        if (!controls.paused().isEmpty()) {
            obstacles.add(subject + " is paused. Lift that with baton resume.");
        }
        if (!options.pace().sourceDelay().isZero()) {
            obstacles.add(subject + " has a delay. Lift that with baton set --source-delay=0.");
        }
        if (!options.untils().isEmpty()) {
            obstacles.add(subject + " has a stopping point. Lift it with baton set, or leave the option out.");
        }
        if (controls.pendingRepair() != null) {
            obstacles.add(subject + " has a repair to do. Let baton run finish that.");
        }
    }

    private void noteOtherChannels() throws SQLException, IOException {
        CutoverChannel any = channels.get(0);
        Set<String> others = new TreeSet<>(CheckpointStore.peekAll(any.target).keySet());
        channels.forEach(channel -> others.remove(channel.plan.name()));
        for (String other : others) {
            if (any.controlsOnTarget(other).cutover() == null) {
                notes.add("Channel " + other + " is not part of this cutover, and may go on writing to the target.");
            }
        }
    }
}
