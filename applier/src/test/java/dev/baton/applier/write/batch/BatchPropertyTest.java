package dev.baton.applier.write.batch;

import static dev.baton.applier.write.batch.ModelTable.AMOUNT;
import static dev.baton.applier.write.batch.ModelTable.ID;
import static dev.baton.applier.write.batch.ModelTable.NAME;
import static dev.baton.applier.write.batch.ModelTable.REF;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import dev.baton.applier.binlog.ByteReader;
import dev.baton.applier.binlog.ByteSink;
import dev.baton.applier.binlog.Cells;
import dev.baton.applier.binlog.ColumnSet;
import dev.baton.applier.binlog.Row;
import dev.baton.applier.binlog.RowKind;
import dev.baton.applier.binlog.RowsEvent;
import dev.baton.applier.plan.rows.RowChange;
import dev.baton.applier.plan.rows.RowRun;
import dev.baton.applier.plan.rows.TargetTable;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Random;
import java.util.Set;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

/**
 * A folded batch may succeed only when its changes succeed in the source's order, and must end in the same state. A batch
 * that fails is replayed in that order, so the error is the same too; that must not be needed while the target's rows
 * are the source's.
 */
class BatchPropertyTest {
    private static final int SEEDS = 10_000;
    private static final int MOST_BATCHES = 24;
    private static final List<String> NAMES = List.of("a", "A", "b", "c", "d", "e", "E", "é");
    private static final List<TargetTable> TARGETS =
            Stream.of(ModelTable.values()).map(ModelTable::target).toList();

    @Test
    void foldedAndUnfoldedBatchesEndAlike() {
        int failing = 0;
        long rowsBefore = 0;
        long rowsAfter = 0;
        for (int seed = 0; seed < SEEDS; seed++) {
            Random random = new Random(seed);
            List<ModelTable> tables = someTables(random);
            ModelDatabase source = new ModelDatabase(false);
            changes(source, tables, random, 30, false);
            ModelDatabase target = drifted(source, tables, random);
            boolean differs = !target.dump().equals(source.dump());
            boolean trims = random.nextBoolean();
            List<Write> unfolded = new ArrayList<>();
            List<Batch> batches = new ArrayList<>();
            int count = 2 + random.nextInt(random.nextBoolean() ? 4 : MOST_BATCHES);
            for (int i = 0; i < count; i++) {
                List<Write> log = changes(source, tables, random, 80 / count, seed % 2 == 0);
                batches.add(batchOf(log, trims));
                unfolded.addAll(log);
            }
            List<Write> folded = overlap(batches, random.nextBoolean() ? count : 2 + random.nextInt(count - 1), random);

            if (!differs || outcome(target, folded).isPresent()) {
                assertThat(outcome(target, folded)).as("seed %d", seed).isEqualTo(outcome(target, unfolded));
            }

            failing += outcome(target, unfolded).isEmpty() ? 1 : 0;
            rowsBefore += rowCount(unfolded);
            rowsAfter += rowCount(folded);
        }
        assertThat(failing).as("seeds that end in an error").isBetween(SEEDS / 10, SEEDS / 2);
        assertThat(rowsAfter).as("rows left after folding").isLessThan(rowsBefore * 95 / 100);
    }

    /**
     * An order in which the target may get the batches' steps from so many writers. A batch starts once a writer is free,
     * writes its early steps at any time from then on, and its late ones when all before it have committed.
     */
    private static List<Write> overlap(List<Batch> batches, int writers, Random random) {
        boolean atOnce = random.nextBoolean();
        List<Write> order = new ArrayList<>();
        List<Write> lastOfEach = new ArrayList<>();
        for (int i = 0; i < batches.size(); i++) {
            int oldest = Math.max(0, i - writers + 1);
            Batch.Steps steps = batches.get(i).steps(batches.subList(oldest, i));
            int place = oldest == 0 ? 0 : indexOfSame(order, lastOfEach.get(oldest - 1)) + 1;
            for (Write step : steps.early()) {
                place += atOnce ? 0 : random.nextInt(order.size() - place + 1);
                order.add(place++, step);
            }
            order.addAll(steps.late());
            lastOfEach.add(order.isEmpty() ? null : order.get(order.size() - 1));
        }
        return order;
    }

    private static int indexOfSame(List<Write> steps, Write wanted) {
        return IntStream.range(0, steps.size())
                .filter(i -> steps.get(i) == wanted)
                .findFirst()
                .orElse(-1);
    }

    @Test
    void aHotRowIsWrittenOnce() {
        List<Write> steps = new ArrayList<>();
        for (int amount = 0; amount < 100; amount++) {
            Map<Integer, Object> before = Map.of(ID, 1, REF, 1, NAME, "a", AMOUNT, amount);
            Map<Integer, Object> after = Map.of(ID, 1, REF, 1, NAME, "a", AMOUNT, amount + 1);
            if (amount % 3 == 0) {
                steps.add(step(ModelTable.PLAIN, RowKind.DELETE, 0, before, Map.of()));
                steps.add(step(ModelTable.PLAIN, RowKind.INSERT, 0, Map.of(), after));
            } else {
                steps.add(step(ModelTable.PLAIN, RowKind.UPDATE, 0, before, after));
            }
        }

        List<Write> folded = batchOf(steps, true).steps(List.of()).late();

        assertThat(rowCount(folded)).isOne();
        RowRun run = ((Write.Rows) folded.get(0)).run();
        assertThat(run.kind()).isEqualTo(RowKind.UPDATE);
        assertThat(decode(run.table(), run.changes().get(0).after())).containsEntry(AMOUNT, 100);
    }

    private static List<ModelTable> someTables(Random random) {
        return random.nextInt(3) == 0
                ? List.of(ModelTable.PARENT, ModelTable.RESTRICTED_CHILD, ModelTable.CASCADED_CHILD)
                : List.of(ModelTable.PLAIN, ModelTable.values()[random.nextInt(ModelTable.PARENT.ordinal())]);
    }

    /** The target may lack a row, have one more, or have a CHECK that the source has not. */
    private static ModelDatabase drifted(ModelDatabase source, List<ModelTable> tables, Random random) {
        ModelDatabase target = source.copy(random.nextBoolean());
        ModelTable table = tables.get(random.nextInt(tables.size()));
        int drift = random.nextInt(6);
        if (drift == 0 && !target.rows(table).isEmpty()) {
            target.rows(table).remove(random.nextInt(target.rows(table).size()));
        } else if (drift == 1) {
            target.apply(table, RowKind.INSERT, true, Map.of(), randomRow(table, random));
        }
        return target;
    }

    /** Changes the source at random, and returns what it would log. */
    private static List<Write> changes(
            ModelDatabase source, List<ModelTable> tables, Random random, int tries, boolean logsCascades) {
        List<Write> log = new ArrayList<>();
        boolean minimal = random.nextInt(4) == 0;
        for (int i = 0; i < tries; i++) {
            ModelTable table = tables.get(random.nextInt(tables.size()));
            List<Map<Integer, Object>> rows = source.rows(table);
            RowKind kind = rows.isEmpty()
                    ? RowKind.INSERT
                    : List.of(RowKind.INSERT, RowKind.INSERT, RowKind.UPDATE, RowKind.UPDATE, RowKind.DELETE)
                            .get(random.nextInt(5));
            Map<Integer, Object> before =
                    new HashMap<>(kind == RowKind.INSERT ? Map.of() : rows.get(random.nextInt(rows.size())));
            Map<Integer, Object> after = kind == RowKind.DELETE ? Map.of() : randomRow(table, random);
            if (kind == RowKind.UPDATE) {
                after.keySet().retainAll(Set.of(random.nextBoolean() ? AMOUNT : random.nextInt(4)));
                for (int column = 0; column <= AMOUNT && !minimal; column++) {
                    after.put(column, after.getOrDefault(column, before.get(column)));
                }
            }
            if (minimal && table != ModelTable.KEYLESS) {
                before.keySet().retainAll(table.uniqueColumns().subList(0, 1));
            }
            boolean checksKeys = random.nextInt(20) != 0;
            int flags = logsCascades ? RowsEvent.FLAG_SQL_LAYER_FOREIGN_KEYS : 0;
            int unchecked = flags | RowsEvent.FLAG_NO_FOREIGN_KEY_CHECKS;
            List<Map<Integer, Object>> children = new ArrayList<>(source.rows(ModelTable.CASCADED_CHILD));
            if (source.apply(table, kind, checksKeys, before, after) == ModelDatabase.OK) {
                children.removeAll(source.rows(ModelTable.CASCADED_CHILD));
                if (logsCascades && table == ModelTable.PARENT) {
                    children.forEach(child ->
                            log.add(step(ModelTable.CASCADED_CHILD, RowKind.DELETE, unchecked, child, Map.of())));
                }
                log.add(step(table, kind, checksKeys ? flags : unchecked, before, after));
            }
        }
        return log;
    }

    private static Map<Integer, Object> randomRow(ModelTable table, Random random) {
        Map<Integer, Object> row = new HashMap<>();
        boolean few = table == ModelTable.KEYLESS;
        row.put(ID, random.nextInt(few ? 2 : 6));
        row.put(REF, few || random.nextInt(4) == 0 ? null : (Object) random.nextInt(6));
        String name = NAMES.get(random.nextInt(few ? 2 : random.nextInt(8) == 0 ? NAMES.size() : NAMES.size() - 1));
        row.put(NAME, table != ModelTable.NAME_KEY && random.nextInt(4) == 0 ? null : name);
        row.put(AMOUNT, random.nextInt(few ? 2 : 20));
        return row;
    }

    /** The state after the steps, or nothing if one fails. */
    private static Optional<List<String>> outcome(ModelDatabase start, List<Write> steps) {
        ModelDatabase database = start.copy();
        for (Write step : steps) {
            RowRun run = ((Write.Rows) step).run();
            List<RowChange> changes = new ArrayList<>(run.changes());
            ModelTable table = ModelTable.valueOf(run.table().name().table());
            // A scan, or a statement over distinct rows, takes them in an order of its own.
            if (run.distinct() || table == ModelTable.KEYLESS) {
                Collections.reverse(changes);
            }
            for (RowChange change : changes) {
                Map<Integer, Object> before = decode(run.table(), change.before());
                if (database.apply(
                                table,
                                run.kind(),
                                (run.flags() & RowsEvent.FLAG_NO_FOREIGN_KEY_CHECKS) == 0,
                                before,
                                decode(run.table(), change.after()))
                        != ModelDatabase.OK) {
                    return Optional.empty();
                }
            }
        }
        return Optional.of(database.dump());
    }

    private static Write step(
            ModelTable table, RowKind kind, int flags, Map<Integer, Object> before, Map<Integer, Object> after) {
        List<RowChange> changes = List.of(new RowChange(encode(before), encode(after)));
        return new Write.Rows(new RowRun(TARGETS.get(table.ordinal()), kind, flags, 0, null, changes, false));
    }

    private static Row encode(Map<Integer, Object> values) {
        ColumnSet columns = ColumnSet.of(values.keySet());
        ByteSink out = new ByteSink().zeros((columns.size() + 7) / 8);
        for (int rank = 0; rank < columns.size(); rank++) {
            Object value = values.get(columns.get(rank));
            if (value instanceof String text) {
                out.u8(text.getBytes(UTF_8).length).text(text);
            } else if (value instanceof Integer number) {
                out.littleEndian(number, 4);
            } else {
                Cells.setNullBit(out, 0, rank);
            }
        }
        return new Row(columns, ColumnSet.NONE, out.array(), 0, out.size());
    }

    private static Map<Integer, Object> decode(TargetTable table, Row row) {
        Cells cells = new Cells(table.layout()).load(row);
        Map<Integer, Object> values = new HashMap<>();
        for (int rank = 0; rank < row.columns().size(); rank++) {
            int column = row.columns().get(rank);
            values.put(column, null);
            if (!cells.isNull(column)) {
                ByteReader in = new ByteReader(cells.bytes(), cells.contentStart(column), cells.end(column));
                values.put(column, column == NAME ? in.text(in.remaining()) : (Object) (int) in.unsigned(4));
            }
        }
        return values;
    }

    private static Batch batchOf(List<Write> steps, boolean trims) {
        Batch batch = new Batch(new Batch.Style(false, trims));
        steps.forEach(batch::add);
        return batch;
    }

    private static long rowCount(List<Write> steps) {
        return steps.stream()
                .mapToLong(step -> ((Write.Rows) step).run().changes().size())
                .sum();
    }
}
