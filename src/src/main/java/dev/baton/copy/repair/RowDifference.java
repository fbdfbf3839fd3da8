package dev.baton.copy.repair;

import dev.baton.applier.binlog.Row;
import dev.baton.copy.scan.RowFile;
import dev.baton.copy.scan.RowHasher;
import java.io.Closeable;
import java.io.IOException;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.BiConsumer;
import java.util.stream.Stream;

/**
 * Finds the changes that turn the target's rows into the source's. Rows wait in files, split by the hash of their
 * identity, so that memory holds the hashes of one part at a time.
 */
final class RowDifference implements Closeable {
    private static final int ROWS_PER_PART = 100_000;
    private static final int MOST_PARTS = 128;

    /** Takes the changes. Deletes come first, so that a unique value is free before it is taken. */
    interface Changes {
        /** @param updated whether an update of it follows; if not, it is to be deleted */
        void remove(Row onTarget, boolean updated);

        /** @param updates whether the target has a row of that identity; if not, it is to be inserted */
        void write(Row onSource, boolean updates);
    }

    private final RowHasher hasher;
    private final List<RowFile> source = new ArrayList<>();
    private final List<RowFile> target = new ArrayList<>();

    /** @param hasher whose key is what an update cannot change */
    RowDifference(RowHasher hasher, long estimatedRows) throws IOException {
        this.hasher = hasher;
        for (long part = Math.min(MOST_PARTS, estimatedRows / ROWS_PER_PART + 1); part > 0; part--) {
            source.add(new RowFile());
            target.add(new RowFile());
        }
    }

    void addSource(Row row) {
        add(source, row);
    }

    void addTarget(Row row) {
        add(target, row);
    }

    private void add(List<RowFile> side, Row row) {
        side.get(side.size() == 1 ? 0 : Math.floorMod(hasher.load(row).key(), side.size()))
                .add(row);
    }

    void report(Changes changes) throws IOException {
        List<Part> differing = new ArrayList<>();
        for (int i = 0; i < source.size(); i++) {
            Part part = new Part(source.get(i).endPart(), target.get(i).endPart());
            Map<Long, Integer> surplus = surplus(part);
            if (!surplus.isEmpty()) {
                differing.add(part);
                report(part.target, -1, part.source, surplus, changes::remove);
            }
        }
        for (Part part : differing) {
            report(part.source, 1, part.target, surplus(part), changes::write);
        }
    }

    private record Part(RowFile.Part source, RowFile.Part target) {}

    /** For each row's hash, how many more of it the source has, unless that is none. A keyless table repeats rows. */
    private Map<Long, Integer> surplus(Part part) {
        Map<Long, Integer> surplus = new HashMap<>();
        part.source.forEach(row -> count(surplus, hasher.load(row).row(), 1));
        part.target.forEach(row -> count(surplus, hasher.load(row).row(), -1));
        return surplus;
    }

    private static void count(Map<Long, Integer> surplus, long hash, int more) {
        surplus.merge(hash, more, (old, added) -> old + added == 0 ? null : old + added);
    }

    /** Hands over each row that one side has in surplus, and whether the other has a row of its identity instead. */
    private void report(
            RowFile.Part side,
            int sign,
            RowFile.Part other,
            Map<Long, Integer> surplus,
            BiConsumer<Row, Boolean> sink) {
        Set<Long> replaced = new HashSet<>();
        other.forEach(row -> {
            if (sign * surplus.getOrDefault(hasher.load(row).row(), 0) < 0) {
                replaced.add(hasher.key());
            }
        });
        side.forEach(row -> {
            if (sign * surplus.getOrDefault(hasher.load(row).row(), 0) > 0) {
                count(surplus, hasher.row(), -sign);
                sink.accept(row, replaced.contains(hasher.key()));
            }
        });
    }

    @Override
    public void close() throws IOException {
        for (RowFile file : Stream.concat(source.stream(), target.stream()).toList()) {
            file.close();
        }
    }
}
