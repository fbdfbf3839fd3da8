package dev.baton.control;

import dev.baton.applier.options.ApplierOptions;
import dev.baton.applier.pace.Orders;
import dev.baton.applier.pace.Upcoming;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeSet;

/**
 * All that the commands pause, resume, set and skip have said about a channel.
 *
 * @param generation rises with each command, so that a stage can show which it has obeyed
 * @param resumed for each stage, the generation of its last resume
 * @param answer what the last resume said about a change in doubt
 */
public record Controls(
        long generation,
        Knobs knobs,
        Set<Stage> paused,
        Map<Stage, Long> resumed,
        ApplierOptions.InDoubt answer,
        List<Upcoming> skips) {
    public static final Controls NONE =
            new Controls(0, Knobs.NONE, Set.of(), Map.of(), ApplierOptions.InDoubt.STOP, List.of());

    public Controls {
        paused = Collections.unmodifiableSet(new TreeSet<>(paused));
        resumed = Map.copyOf(resumed);
        skips = List.copyOf(skips);
    }

    /** A pace that was set replaces the option's. Stopping points add up, and only the options' end the process. */
    public Orders orders(Knobs options) {
        if (generation == 0 && knobs.values().isEmpty() && options.values().isEmpty()) {
            return Orders.NONE;
        }
        return new Orders(
                knobs.over(options).pace(), paused.contains(Stage.SQL), options.untils(), knobs.untils(), skips);
    }

    public boolean resumesAfter(Stage stage, long earlierGeneration) {
        return resumed.getOrDefault(stage, 0L) > earlierGeneration;
    }

    public Controls with(Knobs changed) {
        return new Controls(generation, changed, paused, resumed, answer, skips);
    }

    public Controls withSkip(Upcoming transaction) {
        List<Upcoming> all = new ArrayList<>(withoutSkip(transaction).skips);
        all.add(transaction);
        return new Controls(generation, knobs, paused, resumed, answer, all);
    }

    public Controls withoutSkip(Upcoming transaction) {
        List<Upcoming> rest = new ArrayList<>(skips);
        rest.removeIf(transaction::isSameAs);
        return new Controls(generation, knobs, paused, resumed, answer, rest);
    }

    public Controls pause(Set<Stage> stages) {
        Set<Stage> all = new HashSet<>(paused);
        all.addAll(stages);
        return new Controls(generation, knobs, all, resumed, answer, skips);
    }

    public Controls resume(Set<Stage> stages, ApplierOptions.InDoubt newAnswer) {
        Set<Stage> rest = new HashSet<>(paused);
        rest.removeAll(stages);
        Map<Stage, Long> times = new HashMap<>(resumed);
        stages.forEach(stage -> times.put(stage, generation));
        return new Controls(generation, knobs, rest, times, stages.contains(Stage.SQL) ? newAnswer : answer, skips);
    }

    /** The clock keeps generations rising where a damaged file has been replaced. */
    Controls next() {
        return new Controls(
                Math.max(generation + 1, System.currentTimeMillis()), knobs, paused, resumed, answer, skips);
    }
}
