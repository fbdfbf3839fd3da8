package dev.baton.channel.control;

import dev.baton.applier.binlog.Position;
import dev.baton.applier.binlog.TransactionStart;
import dev.baton.applier.engine.pace.ApplyControls;
import dev.baton.applier.plan.options.ApplierOptions;
import dev.baton.applier.support.Clock;
import dev.baton.copy.repair.RepairRequest;
import java.util.ArrayList;
import java.util.Collection;
import java.util.Collections;
import java.util.Comparator;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.TreeSet;
import java.util.function.Predicate;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * All that the commands pause, resume, set, skip, repair and cutover have said about a channel.
 *
 * @param generation rises with each command, so that a stage can show which it has obeyed
 * @param resumed for each stage, the generation of its last resume
 * @param answer what the last resume said about a change in doubt
 * @param stamps for each dynamic option, pause and skip, the generation of the last command about it, also one that lifted it
 */
public record Controls(
        long generation,
        DynamicOptions dynamicOptions,
        Set<Stage> paused,
        Map<Stage, Long> resumed,
        ApplierOptions.InDoubt answer,
        List<TransactionStart> skips,
        Map<String, Long> stamps) {
    public static final Controls NONE =
            new Controls(0, DynamicOptions.NONE, Set.of(), Map.of(), ApplierOptions.InDoubt.STOP, List.of(), Map.of());

    /** A request for a repair is only a stamp, whose key has its kind and its table. */
    private static final String REPAIR = "repair ";

    private static final String LAST_REPAIR = "last-repair";

    /** A cutover is a stamp too. It stands while it is later than the second one, which only a reset raises. */
    private static final String CUTOVER = "cutover ";

    private static final String CUTOVER_LIFTED = "cutover-lifted";

    public Controls {
        paused = Collections.unmodifiableSet(new TreeSet<>(paused));
        resumed = Map.copyOf(resumed);
        skips = List.copyOf(skips);
        stamps = Map.copyOf(stamps);
    }

    /** A pace that was set replaces the option's. Stopping points add up, and only the options' end the process. */
    public ApplyControls applyControls(DynamicOptions options) {

        return new ApplyControls(
                dynamicOptions.over(options).pace(),
                paused.contains(Stage.SQL),
                options.untils(),
                dynamicOptions.untils(),
                skips);
    }

    public boolean resumesAfter(Stage stage, long earlierGeneration) {
        return resumed.getOrDefault(stage, 0L) > earlierGeneration;
    }

    /** Replaces all dynamic options. */
    public Controls with(DynamicOptions all) {
        return set(all, List.of(DynamicOption.values()));
    }

    /** Gives the named dynamic options these values, or lifts them if there is none. */
    public Controls set(DynamicOptions values, Collection<DynamicOption> named) {
        DynamicOptions changed = values.over(dynamicOptions.without(named));
        return new Controls(generation, changed, paused, resumed, answer, skips, stamped(named));
    }

    public Controls withSkip(TransactionStart transaction) {
        List<TransactionStart> all = new ArrayList<>(withoutSkip(transaction).skips);
        all.add(transaction);
        return new Controls(generation, dynamicOptions, paused, resumed, answer, all, stamped(List.of(transaction)));
    }

    public Controls withoutSkip(TransactionStart transaction) {
        List<TransactionStart> rest = new ArrayList<>(skips);
        rest.removeIf(transaction::isSameAs);
        return new Controls(generation, dynamicOptions, paused, resumed, answer, rest, stamped(List.of(transaction)));
    }

    /** A request stands until a stage has {@link #withRepairsStarted started} it. */
    public Controls withRepair(RepairRequest request) {
        Map<String, Long> all =
                stamped(request.keys().stream().map(key -> REPAIR + key).toList());
        all.putIfAbsent(LAST_REPAIR, 0L);
        return new Controls(generation, dynamicOptions, paused, resumed, answer, skips, all);
    }

    /** All the requests that stand, as one. Null if there is none. */
    public @Nullable RepairRequest pendingRepair() {
        List<String> keys = stamps.keySet().stream()
                .filter(key -> key.startsWith(REPAIR) && stampOf(key) > lastRepair())
                .map(key -> key.substring(REPAIR.length()))
                .sorted()
                .toList();
        return keys.isEmpty() ? null : RepairRequest.of(keys);
    }

    /** @param upTo the generation of the controls that held the requests, which becomes the repair's number */
    public Controls withRepairsStarted(long upTo) {
        Map<String, Long> all = new HashMap<>(stamps);
        all.put(LAST_REPAIR, upTo);
        return new Controls(generation, dynamicOptions, paused, resumed, answer, skips, all);
    }

    /** The number of the repair that was started last, or 0. */
    public long lastRepair() {
        return stampOf(LAST_REPAIR);
    }

    /** Ends the channel until it is reset. */
    public Controls withCutover(CutoverRecord cutover) {
        Map<String, Long> all = stamped(List.of(CUTOVER + cutover.encode()));
        all.putIfAbsent(CUTOVER_LIFTED, 0L);
        return new Controls(generation, dynamicOptions, paused, resumed, answer, skips, all);
    }

    /** Null unless the channel has been cut over. */
    public @Nullable CutoverRecord cutover() {
        return stamps.keySet().stream()
                .filter(key -> key.startsWith(CUTOVER) && stampOf(key) > stampOf(CUTOVER_LIFTED))
                .min(Comparator.comparingLong(this::stampOf))
                .map(key -> CutoverRecord.parse(key.substring(CUTOVER.length())))
                .orElse(null);
    }

    public Controls pause(Set<Stage> stages) {
        Set<Stage> all = new HashSet<>(paused);
        all.addAll(stages);
        return new Controls(generation, dynamicOptions, all, resumed, answer, skips, stamped(stages));
    }

    public Controls resume(Set<Stage> stages, ApplierOptions.InDoubt newAnswer) {
        Set<Stage> rest = new HashSet<>(paused);
        rest.removeAll(stages);
        Map<Stage, Long> times = new HashMap<>(resumed);
        stages.forEach(stage -> times.put(stage, generation));
        ApplierOptions.InDoubt now = stages.contains(Stage.SQL) ? newAnswer : answer;
        return new Controls(generation, dynamicOptions, rest, times, now, skips, stamped(stages));
    }

    /** Lifts all, in a way that also beats the older copies in other folders. */
    public Controls lifted(Clock clock) {
        Controls next = next(clock);
        Map<String, Long> all = new HashMap<>(next.stamped(List.of(DynamicOption.values())));
        all.putAll(next.stamped(List.of(Stage.values())));
        all.replaceAll((key, old) -> next.generation);
        return new Controls(next.generation, DynamicOptions.NONE, Set.of(), Map.of(), NONE.answer, List.of(), all);
    }

    /**
     * For each dynamic option, pause and skip, takes what the later command has said, and at a tie what the other has. Returns
     * this object if that changes nothing. An answer about a change in doubt is for one process, and is not taken.
     */
    public Controls merge(Controls other) {
        Predicate<Object> kept = subject -> stampOf(subject) > other.stampOf(subject);
        Map<DynamicOption, String> values = new HashMap<>();
        for (DynamicOption option : pick(
                dynamicOptions.values().keySet(), other.dynamicOptions.values().keySet(), kept)) {
            values.put(option, (kept.test(option) ? this : other).dynamicOptions.get(option));
        }
        Map<Stage, Long> times = latest(resumed, other.resumed);
        Controls merged = new Controls(
                Math.max(generation + 1, other.generation),
                new DynamicOptions(values),
                Set.copyOf(pick(paused, other.paused, kept)),
                times,
                Objects.equals(times.get(Stage.SQL), resumed.get(Stage.SQL)) ? answer : NONE.answer,
                pick(skips, other.skips, kept),
                latest(stamps, other.stamps));
        return merged.saysTheSameAs(this) ? this : merged;
    }

    public boolean saysTheSameAs(Controls other) {
        return stamps.equals(other.stamps)
                && dynamicOptions.equals(other.dynamicOptions)
                && paused.equals(other.paused)
                && resumed.equals(other.resumed)
                && Set.copyOf(skips).equals(Set.copyOf(other.skips));
    }

    /** Whether something that the last command here has said is replaced in those. */
    public boolean isOverruledIn(Controls later) {
        return stamps.entrySet().stream()
                .anyMatch(stamp ->
                        stamp.getValue() == generation && later.stamps.getOrDefault(stamp.getKey(), 0L) != generation);
    }

    /** Whether the last command was to keep out a transaction that a target at this place has. */
    public boolean comesTooLateAt(Position applied) {
        return skips.stream().anyMatch(skip -> stampOf(skip) == generation && skip.isWithin(applied))
                || (stampOf(DynamicOption.UNTIL_GTIDS) == generation
                        && dynamicOptions.untils().stream().anyMatch(until -> until.isPassed(applied.gtids())));
    }

    /** For format 1, which has no stamps. What it holds counts as said by its last command. */
    Controls withStampsAssumed() {
        List<Object> held = new ArrayList<>(dynamicOptions.values().keySet());
        held.addAll(paused);
        held.addAll(skips);
        Map<String, Long> all = new HashMap<>(stamped(held));
        resumed.forEach((stage, when) -> all.putIfAbsent(keyOf(stage), when));
        return new Controls(generation, dynamicOptions, paused, resumed, answer, skips, all);
    }

    private static <T> List<T> pick(Collection<T> own, Collection<T> others, Predicate<Object> kept) {
        return Stream.concat(own.stream().filter(kept), others.stream().filter(kept.negate()))
                .toList();
    }

    private static <K> Map<K, Long> latest(Map<K, Long> own, Map<K, Long> others) {
        Map<K, Long> all = new HashMap<>(own);
        others.forEach((key, when) -> all.merge(key, when, Math::max));
        return all;
    }

    private Map<String, Long> stamped(Collection<?> subjects) {
        Map<String, Long> all = new HashMap<>(stamps);
        subjects.forEach(subject -> all.put(keyOf(subject), generation));
        return all;
    }

    private long stampOf(Object subject) {
        return stamps.getOrDefault(keyOf(subject), 0L);
    }

    private static String keyOf(Object subject) {
        if (subject instanceof TransactionStart skip) {
            return skip.gtid() == null ? skip.encode() : skip.name();
        }
        return subject.toString();
    }

    /** The clock keeps generations rising where a damaged file has been replaced. */
    Controls next(Clock clock) {
        long next = Math.max(generation + 1, clock.now().toEpochMilli());
        return new Controls(next, dynamicOptions, paused, resumed, answer, skips, stamps);
    }
}
