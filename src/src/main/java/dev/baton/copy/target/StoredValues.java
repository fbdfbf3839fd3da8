package dev.baton.copy.target;

import dev.baton.applier.binlog.ColumnSet;
import dev.baton.applier.error.StopException;
import dev.baton.applier.mysql.driver.RawQuery;
import dev.baton.applier.mysql.target.TargetErrors;
import dev.baton.applier.plan.rows.RowChange;
import dev.baton.applier.plan.rows.RowRun;
import dev.baton.applier.plan.rows.TargetTable;
import dev.baton.applier.plan.rules.ColumnPatterns;
import dev.baton.applier.schema.ColumnDefinition;
import dev.baton.applier.schema.TableDefinition;
import dev.baton.applier.schema.UniqueKey;
import dev.baton.applier.write.batch.Write;
import dev.baton.applier.write.connection.WriterConnection;
import dev.baton.copy.scan.Chunker;
import dev.baton.copy.scan.GeneratedColumnSettings;
import dev.baton.copy.scan.KeyRange;
import dev.baton.copy.scan.RowHasher;
import dev.baton.copy.scan.TableScan;
import java.sql.Connection;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Consumer;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import javax.sql.DataSource;

/**
 * Writes one chunk of a table with STORED generated columns. The target computes those anew under either writer, and the
 * source does not tell under which session settings it did. So rows are read back, and written under other settings
 * until they are right.
 */
final class StoredValues {
    private static final String SAVEPOINT = "stored_values";
    /** A longer list of keys could make the server give up its index. */
    private static final int ROWS_PER_TRY = 2000;

    private static final int HASHES_HELD = 100_000;

    private final WriterConnection writer;
    private final DataSource pool;
    private final TableDefinition table;
    private final ColumnSet stored;
    private final boolean anyZone;
    private final boolean keyed;
    private final List<ColumnDefinition> key;
    private final TableScan scan;
    private final RowHasher hasher;

    /** Those that have worked, the latest first, and then the two servers' defaults. */
    private final List<GeneratedColumnSettings> likely;

    private boolean begun;
    private boolean allConfirmed = true;
    private long rows;
    private long sum;
    private final Set<Long> firstHashes = new HashSet<>();

    /** @param anyZone false for the SQL writer, which sends TIMESTAMP values in UTC */
    StoredValues(
            WriterConnection writer,
            DataSource pool,
            TargetTable target,
            ColumnSet stored,
            GeneratedColumnSettings sources,
            boolean anyZone) {
        this.writer = writer;
        this.pool = pool;
        this.stored = stored;
        this.anyZone = anyZone;
        table = target.definition();
        key = Chunker.keyOf(table).stream()
                .takeWhile(column -> target.fed().contains(table.indexOf(column.name())))
                .toList();
        UniqueKey lookup = table.lookupKey(target.fed());
        keyed = lookup != null;
        ColumnSet compared = ColumnSet.matching(
                table.columns().size(),
                column -> stored.contains(column)
                        || key.contains(table.columns().get(column))
                        || (target.fed().contains(column)
                                && !table.columns().get(column).isGenerated()
                                && (lookup == null || lookup.columns().contains(column))));
        scan = new TableScan(table, compared::contains);
        hasher = new RowHasher(target.layout(), compared, compared);
        GeneratedColumnSettings source = anyZone ? sources : sources.inZone(RowRun.TARGETS_ZONE);
        // Columns that only the target has are computed in its own way for as long as that works.
        likely = new ArrayList<>(
                target.fed().size() < table.columns().size()
                        ? List.of(GeneratedColumnSettings.TARGETS, source)
                        : List.of(source, GeneratedColumnSettings.TARGETS));
    }

    void write(RowRun run) throws SQLException {
        List<RowChange> changes = run.changes();
        for (RowChange change : changes) {
            rows++;
            sum += hashOf(change);
            if (firstHashes.size() < HASHES_HELD) {
                firstHashes.add(hashOf(change));
            }
        }
        // Without a key, reading back means reading all, so only the first rows are tried out.
        if (table.transactional() && (!begun || !key.isEmpty())) {
            writeTried(run);
        } else {
            allConfirmed = false;
            insert(run, changes, likely.get(0));
        }
        begun = true;
    }

    /** Where the settings keep changing, few rows are tried at once. */
    private void writeTried(RowRun run) throws SQLException {
        List<RowChange> left = new ArrayList<>(run.changes());
        for (int size = ROWS_PER_TRY; !left.isEmpty(); ) {
            List<RowChange> next = left.subList(0, Math.min(size, left.size()));
            List<RowChange> later = writeSome(run, List.copyOf(next));
            size = Math.min(ROWS_PER_TRY, 2 * (next.size() - later.size()));
            next.clear();
            next.addAll(later);
        }
    }

    /** Writes the first row, and those that are right under the same settings. Returns the rest. */
    private List<RowChange> writeSome(RowRun run, List<RowChange> changes) throws SQLException {
        Set<Long> right = tryOut(run, changes, likely.get(0), true);
        if (right.size() == changes.stream().map(this::hashOf).distinct().count()) {
            return List.of();
        }
        if (!right.contains(hashOf(changes.get(0)))) {
            GeneratedColumnSettings found = search(run, changes.get(0));
            likely.remove(found);
            likely.add(0, found);
            right = tryOut(run, changes, found, false);
            right.add(hashOf(changes.get(0)));
        }
        List<RowChange> now = new ArrayList<>();
        List<RowChange> later = new ArrayList<>();
        boolean ordered = !Chunker.isStoredByKey(table);
        for (RowChange change : changes) {
            boolean fits = right.contains(hashOf(change)) && (!ordered || later.isEmpty());
            (fits ? now : later).add(change);
        }
        insert(run, now, likely.get(0));
        return later;
    }

    private GeneratedColumnSettings search(RowRun run, RowChange change) throws SQLException {
        GeneratedColumnSettings latest = likely.get(0);
        Stream<GeneratedColumnSettings> others =
                Stream.concat(anyZone ? latest.inEachZone() : Stream.of(), latest.withEachValue());
        for (GeneratedColumnSettings settings :
                Stream.concat(likely.stream(), others).toList()) {
            if (!tryOut(run, List.of(change), settings, false).isEmpty()) {
                return settings;
            }
        }
        // If the target refuses the row under any settings, that is the cause to report.
        insert(run, List.of(change), latest);
        throw differs();
    }

    /**
     * Returns the hashes of the rows that come out right.
     *
     * @param keeps whether the rows stay if all do
     */
    private Set<Long> tryOut(RowRun run, List<RowChange> changes, GeneratedColumnSettings settings, boolean keeps)
            throws SQLException {
        Set<Long> wanted = changes.stream().map(this::hashOf).collect(Collectors.toSet());
        Set<Long> right = new HashSet<>();
        // Without a key, an equal row may be there already.
        Map<Long, Integer> earlier = new HashMap<>();
        if (!keyed) {
            read(conditionFor(changes), hash -> {
                if (wanted.contains(hash)) {
                    earlier.merge(hash, 1, Integer::sum);
                }
            });
        }
        writer.session().execute("SAVEPOINT " + SAVEPOINT);
        try {
            insert(run, changes, settings);
        } catch (SQLException e) {
            // A wrong value may have met a key, a partition or a CHECK.
            undoOrThrow(e);
            return right;
        }
        read(conditionFor(changes), hash -> {
            if (wanted.contains(hash) && earlier.merge(hash, -1, Integer::sum) < 0) {
                right.add(hash);
            }
        });
        if (!keeps || right.size() < wanted.size()) {
            writer.session().execute("ROLLBACK TO " + SAVEPOINT);
        }
        return right;
    }

    private void undoOrThrow(SQLException failure) throws SQLException {
        if (TargetErrors.isTransient(failure)) {
            throw failure;
        }
        try {
            writer.session().execute("ROLLBACK TO " + SAVEPOINT);
        } catch (SQLException e) {
            failure.addSuppressed(e);
            throw failure;
        }
    }

    private void insert(RowRun run, List<RowChange> changes, GeneratedColumnSettings settings) throws SQLException {
        settings.setVariables(writer.session());
        writer.write(new Write.Rows(
                new RowRun(run.table(), run.kind(), run.flags(), run.timestamp(), settings.zone(), changes, false)));
        writer.flush();
    }

    /** Stops unless the rows that were not tried out are right too. */
    void finish() throws SQLException {
        if (!allConfirmed) {
            long[] found = {0, 0};
            read("TRUE", hash -> {
                found[0]++;
                found[1] += hash;
                firstHashes.remove(hash);
            });
            // Among the rows of other shards or chunks, the sum tells nothing.
            if (!firstHashes.isEmpty() || (found[0] == rows && found[1] != sum)) {
                throw differs();
            }
        }
        GeneratedColumnSettings.TARGETS.setVariables(writer.session());
    }

    private String conditionFor(List<RowChange> changes) {
        Set<String> keys = new HashSet<>();
        for (RowChange change : changes) {
            keys.add(String.join(
                    ",",
                    KeyRange.literals(table, key, hasher.load(change.after()).cells())));
        }
        return KeyRange.among(key, keys);
    }

    /** On another connection, since the writing one cannot stream a result. */
    private void read(String condition, Consumer<Long> hashes) throws SQLException {
        try (Connection pooled = pool.getConnection()) {
            Connection connection = pooled.unwrap(Connection.class);
            new RawQuery(connection)
                    .run("SET group_concat_max_len = 4294967295, sql_mode = 'ALLOW_INVALID_DATES';"
                            + " SET TRANSACTION ISOLATION LEVEL READ UNCOMMITTED");
            scan.read(
                    connection, condition, row -> hashes.accept(hasher.load(row).row()));
        }
    }

    private long hashOf(RowChange change) {
        return hasher.load(change.after()).row();
    }

    private StopException differs() {
        List<String> names = IntStream.range(0, stored.size())
                .mapToObj(rank -> table.columns().get(stored.get(rank)).name())
                .toList();
        return new StopException(
                "The target does not compute the value that the source has stored in a generated column of "
                        + table.name() + " (" + String.join(", ", names)
                        + "). The source computed it under other session settings, or in another way.",
                (anyZone ? "" : "If it depends on the time zone, use --writer=rows. ")
                        + "Make it an ordinary column on the target, which then takes the source's values, or accept the"
                        + " target's with --allow-loss=" + ColumnPatterns.typed(table.name(), names.get(0)) + ".");
    }
}
