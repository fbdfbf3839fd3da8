package dev.baton.copy.target;

import dev.baton.applier.binlog.Position;
import dev.baton.applier.schema.TableDefinition;
import dev.baton.applier.support.Digests;
import dev.baton.copy.scan.KeyRange;
import dev.baton.copy.scan.SourcePosition;
import dev.baton.filters.TableName;
import java.util.ArrayList;
import java.util.List;

/**
 * How far the copy of one source table is. What it has put on the target stands at the channel's checkpoint.
 *
 * @param indexes the clauses of an ALTER TABLE that adds the indexes or columns that were left for after the rows, or empty
 * @param chunks those that are finished, in the key's order
 */
public record TableCopy(TableName name, State state, String indexes, List<Chunk> chunks) {
    /** Stands between clauses that each need an ALTER TABLE of their own. */
    static final String NEXT_ALTER = "\0";

    /** What the target holds of the table. */
    public enum State {
        /** The rows of its finished chunks. */
        COPYING,
        /** Rows that may be wrong outside its finished chunks, and are compared with the source's. */
        REPAIRING,
        /** Not even the table, which the next snapshot creates. With an empty name, not even its database. */
        MISSING,
        /** Rows that cannot be trusted, and must go. The name is stored. */
        SPOILT,
        /** All of it, with no copy: it has no rows of its own, or the log has them all. */
        FOLLOWED
    }

    /**
     * A range of the table's key that is on the target.
     *
     * @param number rises with the key
     * @param definition the {@link #digestOf digest} of the source's table
     * @param readUntil the log's end after it was read, up to which DDL may have changed what was read.
     *     It may lack the GTIDs that the checkpoint has
     */
    public record Chunk(int number, KeyRange range, String definition, long rows, SourcePosition readUntil) {}

    /** A range that is missing. Its number, and any higher one if it is open at the end, is free for a chunk. */
    public record Gap(int number, KeyRange range) {}

    static TableCopy of(TableName name, State state, String indexes) {
        return new TableCopy(name, state, indexes, List.of());
    }

    public static String digestOf(TableDefinition source) {
        return Digests.of(source.fingerprint());
    }

    public List<Gap> gaps() {
        List<Gap> gaps = new ArrayList<>();
        List<String> from = List.of();
        int number = 0;
        for (Chunk chunk : chunks) {
            if (!chunk.range().from().equals(from)) {
                gaps.add(new Gap(number, new KeyRange(from, chunk.range().from())));
            }
            from = chunk.range().to();
            number = chunk.number() + 1;
        }
        if (state != State.FOLLOWED && (chunks.isEmpty() || !from.isEmpty())) {
            gaps.add(new Gap(number, new KeyRange(from, List.of())));
        }
        return gaps;
    }

    public boolean isComplete() {
        return gaps().isEmpty();
    }

    /** Whether the target has rows of it that the log keeps up to date. */
    public boolean isBegun() {
        return state == State.FOLLOWED || !chunks.isEmpty();
    }

    public long copiedRows() {
        return chunks.stream().mapToLong(Chunk::rows).sum();
    }

    /** Whether the whole table was read before the source logged what follows this place. */
    boolean wasReadBefore(Position place) {
        return isComplete()
                && chunks.stream().allMatch(chunk -> chunk.readUntil().isReachedBy(place));
    }
}
