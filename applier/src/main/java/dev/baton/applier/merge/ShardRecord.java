package dev.baton.applier.merge;

import dev.baton.filters.Routing;
import dev.baton.filters.TableName;
import java.util.BitSet;
import java.util.List;

/**
 * That a shard feeds a table of the target, and how far it has come in that table's history.
 *
 * @param seen its columns when {@code run} last looked at the source, which may be ahead of its log; empty if unknown
 * @param columns its columns at its checkpoint; empty if they are simply the target's, or still unknown
 * @param passed the numbers of the changes that it has made too
 * @param waived those that it has not made and is not expected to make next
 * @param holding whether its rows are being deferred
 */
public record ShardRecord(
        Shard shard,
        TableName target,
        State state,
        List<String> seen,
        List<String> columns,
        BitSet passed,
        BitSet waived,
        boolean holding) {

    /** What is known of a shard. */
    public enum State {
        /** It exists, but has written nothing, and its shape has not been checked. */
        SEEN,
        ACTIVE,
        /** Its CREATE TABLE made the target's table, which therefore holds only rows that baton has written. */
        FOUNDER,
        /** It was dropped, renamed or routed elsewhere. Its rows may still be there, but nothing waits for it. */
        GONE
    }

    ShardRecord(Shard shard, TableName target, State state) {
        this(shard, target, state, List.of(), List.of(), new BitSet(), new BitSet(), false);
    }

    /** The shard's table on its source. */
    TableName source() {
        return shard.table();
    }

    /** What its rows hold in a {@code --source-column}. */
    public String origin() {
        return Routing.originOf(shard.channel(), shard.table(), target);
    }

    ShardRecord in(State next) {
        return new ShardRecord(shard, target, next, seen, columns, passed, waived, holding);
    }

    ShardRecord seenWith(List<String> names) {
        return new ShardRecord(shard, target, state, names, columns, passed, waived, holding);
    }

    boolean isActive() {
        return state == State.ACTIVE || state == State.FOUNDER;
    }

    /** Checked, and to be waited for. */
    ShardRecord active() {
        return in(state == State.FOUNDER ? state : State.ACTIVE);
    }

    ShardRecord at(List<String> nextColumns, BitSet nextPassed, BitSet nextWaived) {
        return new ShardRecord(shard, target, state, seen, List.copyOf(nextColumns), nextPassed, nextWaived, holding);
    }

    /** Before the first change to a table that is new. */
    ShardRecord atStart(List<String> names) {
        return at(names, new BitSet(), new BitSet());
    }

    ShardRecord withColumns(List<String> names) {
        return at(names, passed, waived);
    }
}
