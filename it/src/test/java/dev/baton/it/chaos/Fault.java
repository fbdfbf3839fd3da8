package dev.baton.it.chaos;

import java.io.IOException;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.function.Predicate;
import java.util.function.ToIntFunction;
import java.util.regex.Pattern;
import java.util.stream.IntStream;

/** The kinds of fault. The dearer one is, the less often it is drawn. */
@SuppressWarnings("ImmutableEnumChecker") // The functions have no state.
enum Fault {
    KILL_BATON(12, Kills::baton),
    KILL_SOURCE(4, Kills::source),
    KILL_TARGET(4, Kills::target),
    KILL_CONNECTIONS(8, Kills::connections),
    CUT_SOURCE(14, NetworkFaults::cutSource),
    CUT_TARGET(16, NetworkFaults::cutTarget),
    HANG_SOURCE(4, NetworkFaults::hangSource),
    HANG_TARGET(6, NetworkFaults::hangTarget),
    LOST_ANSWER_TO_COMMIT(14, NetworkFaults::loseCommitAnswer),
    LOST_ANSWER_TO_DDL(8, NetworkFaults::loseDdlAnswer),
    RELAY_TORN(8, RelayFaults::tear),
    RELAY_BIT_FLIPPED(12, RelayFaults::flipBit),
    RELAY_FILE_DELETED(8, RelayFaults::deleteFile),
    RELAY_FOLDER_DELETED(5, RelayFaults::deleteFolder),
    RELAY_INDEX_WRONG(4, RelayFaults::falsifyIndex),
    FULL_DISK(6, RelayFaults::fillDisk, rig -> RelayFaults.canFillDisk()),
    TRANSACTION_OVER_SPACE_LIMIT(6, RelayFaults::exceedSpaceLimit),
    DEADLOCK(8, TargetFaults::deadlock),
    LOCK_WAIT(4, TargetFaults::lockWait),
    READ_ONLY_TARGET(8, TargetFaults::readOnly),
    TRIGGER_ON_TARGET(4, TargetFaults::trigger),
    SHARD_DEFERRED(6, ShardFaults::deferTransactions, rig -> rig.hasShards),
    TARGET_RESTORED(4, TargetFaults::restore),
    FAILOVER(5, SourceFaults::failOver, rig -> rig.hasGtids),
    FAILOVER_TO_PURGED_LOGS(1, SourceFaults::failOverToPurgedLogs, rig -> rig.hasGtids),
    FAILOVER_LOSES_TRANSACTIONS(1, SourceFaults::failOverToLaggard, rig -> rig.hasGtids),
    FAILOVER_TO_UNLOGGING_SOURCE(1, SourceFaults::sourceStopsLogging),
    ANOTHER_SERVER(2, SourceFaults::anotherServer, rig -> !rig.preservesGtids),
    SECOND_BATON(2, Rivals::intrude),
    STANDBY_OF_A_HELD_CHANNEL(2, Rivals::takeOverHeld),
    STANDBY_AFTER_KILL(2, Rivals::takeOverFromDead),
    STANDBY_AFTER_HANG(2, Rivals::takeOverFromUnplugged),
    RELOAD(10, Reloads::reload),
    TENANTS_COME_AND_GO(4, Reloads::addAndRemoveTenants),
    REPAIR(6, Commands::repair),
    WAIT(5, Commands::await),
    SET(6, Commands::set),
    MANY_WRITERS(5, BacklogFaults::manyWriters),
    READ_AHEAD(4, BacklogFaults::readAhead, rig -> !rig.preservesGtids),
    GTID_SERIES(10, BacklogFaults::series, rig -> rig.preservesGtids);

    /** Strikes, and removes the cause again. Returns which variant it was. */
    interface Strike {
        String on(Rig rig) throws IOException, InterruptedException;
    }

    private static final Pattern KINDS = Pattern.compile(System.getProperty("baton.kinds", ""));

    private final int weight;
    private final Strike strike;
    private final Predicate<Rig> suits;

    Fault(int weight, Strike strike) {
        this(weight, strike, rig -> true);
    }

    Fault(int weight, Strike strike, Predicate<Rig> suits) {
        this.weight = weight;
        this.strike = strike;
        this.suits = suits;
    }

    Strike strike() {
        return strike;
    }

    /** Strikes with a quick one, in the middle of another. It needs a channel that commits. */
    static Fault strikeAnother(Rig rig) throws IOException, InterruptedException {
        Fault other = rig.pick(KILL_BATON, CUT_TARGET, LOST_ANSWER_TO_COMMIT, RELAY_FOLDER_DELETED);
        other.strike.on(rig);
        return other;
    }

    /** Each kind once, in random order. */
    static List<Fault> each(Rig rig) {
        return shuffled(rig, fault -> 1);
    }

    static List<Fault> draw(Rig rig, int count) {
        List<Fault> deck = shuffled(rig, fault -> fault.weight);
        return IntStream.range(0, count)
                .mapToObj(i -> deck.get(i % deck.size()))
                .toList();
    }

    private static List<Fault> shuffled(Rig rig, ToIntFunction<Fault> copies) {
        List<Fault> deck = new ArrayList<>();
        for (Fault fault : values()) {
            boolean wanted =
                    fault.suits.test(rig) && KINDS.matcher(fault.name()).find();
            deck.addAll(Collections.nCopies(wanted ? copies.applyAsInt(fault) : 0, fault));
        }
        Collections.shuffle(deck, rig.random);
        return deck;
    }
}
