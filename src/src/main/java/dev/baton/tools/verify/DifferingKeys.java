package dev.baton.tools.verify;

import dev.baton.applier.binlog.Cells;
import dev.baton.applier.binlog.Row;
import dev.baton.applier.binlog.RowKind;
import dev.baton.copy.scan.RowHasher;
import dev.baton.tools.verify.TablePair.Side;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Consumer;
import java.util.stream.Stream;

/**
 * The keys of one table whose rows differed when they were read, which may be lag. A key is cleared once the target is
 * seen to hold what the source was seen to hold. It is a difference once the source has left it alone for as long as the
 * target needed to catch up, twice over.
 */
final class DifferingKeys {
    private static final int ROUNDS_TO_CONFIRM = 2;
    private static final int KEYS_PER_QUERY = 1000;

    /** A key's rows on the source and on the target, when they were last read. */
    record Difference(long key, String locator, KeyVersion source, KeyVersion target) {}

    private static final class OpenKey {
        final String locator;
        final Set<KeyVersion> seenOnSource = new HashSet<>(2);
        KeyVersion source;
        KeyVersion target;
        int quietRounds;
        boolean changed;

        OpenKey(String locator, KeyVersion source, KeyVersion target) {
            this.locator = locator;
            this.source = source;
            this.target = target;
            seenOnSource.add(source);
        }
    }

    final TablePair pair;

    private final boolean keepsDeleted;
    private final Map<Long, OpenKey> open = new HashMap<>();

    DifferingKeys(TablePair pair) {
        this.pair = pair;
        keepsDeleted = pair.columns.ignores(RowKind.DELETE);
    }

    int size() {
        return open.size();
    }

    void add(long key, String locator, KeyVersion source, KeyVersion target) {
        OpenKey state = new OpenKey(locator, source, target);
        if (!isCleared(state)) {
            open.put(key, state);
        }
    }

    private boolean isCleared(OpenKey state) {
        return state.seenOnSource.contains(state.target) || (keepsDeleted && state.target.rows() > state.source.rows());
    }

    /** Reads the target, and then the source, which is therefore never the older of the two. */
    void sample() throws SQLException {
        Map<Long, KeyVersion> target = versions(Side.TARGET);
        Map<Long, KeyVersion> source = versions(Side.SOURCE);
        open.forEach((key, state) -> {
            KeyVersion now = source.getOrDefault(key, KeyVersion.ABSENT);
            state.changed |= !now.equals(state.source);
            state.source = now;
            state.seenOnSource.add(now);
            state.target = target.getOrDefault(key, KeyVersion.ABSENT);
        });
        open.values().removeIf(this::isCleared);
    }

    private Map<Long, KeyVersion> versions(Side side) throws SQLException {
        Map<Long, KeyVersion> versions = new HashMap<>();
        RowHasher hasher = pair.newHasher();
        read(pair, side, open.values().stream().map(state -> state.locator), row -> {
            if (open.containsKey(hasher.load(row).key())) {
                versions.merge(hasher.key(), new KeyVersion(1, hasher.row()), KeyVersion::plus);
            }
        });
        return versions;
    }

    /** Reads at least the rows with these locators. */
    static void read(TablePair pair, Side side, Stream<String> locators, Consumer<Row> sink) throws SQLException {
        List<String> distinct = locators.distinct().toList();
        // Two spellings of one key can find the same row, which must count once.
        Set<String> wanted = new HashSet<>();
        Cells cells = new Cells(pair.table().layout());
        for (int start = 0; start < distinct.size(); start += KEYS_PER_QUERY) {
            wanted.clear();
            wanted.addAll(distinct.subList(start, Math.min(distinct.size(), start + KEYS_PER_QUERY)));
            pair.read(side, pair.among(wanted), row -> {
                if (wanted.contains(pair.locator(cells.load(row)))) {
                    sink.accept(row);
                }
            });
        }
    }

    boolean contains(long key) {
        return open.containsKey(key);
    }

    /**
     * Clears or confirms each key but the unknown ones, by the last sample. Returns the confirmed.
     *
     * @param expected what the target should hold, where that is not the source's version
     */
    List<Difference> decide(Map<Long, KeyVersion> expected, Set<Long> unknown) {
        List<Difference> confirmed = new ArrayList<>();
        open.forEach((key, state) -> {
            KeyVersion right = expected.getOrDefault(key, state.source);
            boolean cleared = right.equals(state.target) || (keepsDeleted && state.target.rows() > right.rows());
            if (!unknown.contains(key) && !cleared) {
                confirmed.add(new Difference(key, state.locator, right, state.target));
            }
        });
        open.keySet().retainAll(unknown);
        return confirmed;
    }

    /** To be called after a sample that was taken with the target caught up. Returns the keys that are now confirmed. */
    List<Difference> endRound() {
        List<Difference> confirmed = new ArrayList<>();
        open.forEach((key, state) -> {
            state.quietRounds = state.changed ? 0 : state.quietRounds + 1;
            state.changed = false;
            if (state.quietRounds >= ROUNDS_TO_CONFIRM) {
                confirmed.add(new Difference(key, state.locator, state.source, state.target));
            }
        });
        confirmed.forEach(difference -> open.remove(difference.key));
        return confirmed;
    }
}
