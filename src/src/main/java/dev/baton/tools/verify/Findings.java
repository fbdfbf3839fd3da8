package dev.baton.tools.verify;

import dev.baton.applier.binlog.Cells;
import dev.baton.applier.binlog.Row;
import dev.baton.applier.schema.ColumnDefinition;
import dev.baton.applier.schema.text.CellText;
import dev.baton.applier.schema.text.CellValue;
import dev.baton.applier.write.rows.sql.RepairSql;
import dev.baton.copy.scan.RowHasher;
import dev.baton.filters.TableName;
import dev.baton.tools.verify.DifferingKeys.Difference;
import dev.baton.tools.verify.TablePair.Side;
import dev.baton.tools.verify.VerifyReport.Kind;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import org.jspecify.annotations.Nullable;

/** Counts confirmed differences, and reads their rows once more to list or repair them. */
final class Findings {
    private static final int LISTED_PER_TABLE = 100;
    private static final int LISTED_VALUE_LENGTH = 200;

    private final Map<TableName, TableFindings> tables = new TreeMap<>(Comparator.comparing(TableName::toString));
    private final @Nullable RepairScript repairs;

    Findings(@Nullable RepairScript repairs) {
        this.repairs = repairs;
    }

    TableFindings of(TableName table) {
        return tables.computeIfAbsent(table, TableFindings::new);
    }

    void forget(TableName table) {
        tables.remove(table);
    }

    void add(TablePair pair, List<Difference> differences) throws SQLException {
        if (differences.isEmpty()) {
            return;
        }
        TableFindings table = of(pair.table().name());
        Map<Long, Difference> wanted = new HashMap<>();
        for (Difference difference : differences) {
            table.count(kindOf(difference), rowsOf(difference));
            if (repairs != null || table.listed() + wanted.size() < LISTED_PER_TABLE) {
                wanted.put(difference.key(), difference);
            }
        }
        RowHasher hasher = pair.newHasher();
        RepairSql sql = repairs == null ? null : new RepairSql(pair.table());
        Map<Long, Row> onTarget = new HashMap<>();
        for (Side side : List.of(Side.TARGET, Side.SOURCE)) {
            DifferingKeys.read(pair, side, wanted.values().stream().map(Difference::locator), row -> {
                Difference difference = wanted.get(hasher.load(row).key());
                if (difference != null && (kindOf(difference) == Kind.EXTRA) == (side == Side.TARGET)) {
                    wanted.remove(difference.key());
                    if (table.listed() < LISTED_PER_TABLE) {
                        table.list(describe(pair, kindOf(difference), hasher.cells(), onTarget.get(difference.key())));
                    }
                    repair(sql, difference, row);
                } else if (difference != null && onTarget.size() < LISTED_PER_TABLE) {
                    onTarget.put(difference.key(), row);
                }
            });
        }
    }

    private static Kind kindOf(Difference difference) {
        long more = difference.target().rows() - difference.source().rows();
        return more == 0 ? Kind.CHANGED : more > 0 ? Kind.EXTRA : Kind.MISSING;
    }

    /** A table without a key can hold a row several times. */
    private static long rowsOf(Difference difference) {
        return Math.max(
                1, Math.abs(difference.target().rows() - difference.source().rows()));
    }

    private void repair(@Nullable RepairSql sql, Difference difference, Row row) {
        if (repairs != null && sql != null) {
            Kind kind = kindOf(difference);
            String statement = switch (kind) {
                case EXTRA -> sql.delete(row);
                case CHANGED -> sql.update(row);
                case MISSING -> sql.insert(row);
            };
            repairs.add(kind, statement, rowsOf(difference));
        }
    }

    private static VerifyReport.Row describe(TablePair pair, Kind kind, Cells row, @Nullable Row onTarget) {
        Map<String, CellValue> key = new LinkedHashMap<>();
        List<String> changed = new ArrayList<>();
        Cells other = onTarget == null ? row : new Cells(pair.table().layout()).load(onTarget);
        for (int rank = 0; rank < pair.columns.compared().size(); rank++) {
            int index = pair.columns.compared().get(rank);
            ColumnDefinition column = pair.table().definition().columns().get(index);
            if (pair.columns.key().contains(index)) {
                CellValue value = new CellText(column).read(row, index);
                key.put(column.name(), shortened(value));
            } else if (!row.sameValue(index, other)) {
                changed.add(column.name());
            }
        }
        return new VerifyReport.Row(kind, key, changed);
    }

    /** Between two characters, since half of one is no text. */
    static CellValue shortened(CellValue value) {
        String text = value.text();
        return text.codePointCount(0, text.length()) <= LISTED_VALUE_LENGTH
                ? value
                : new CellValue(
                        value.kind(), text.substring(0, text.offsetByCodePoints(0, LISTED_VALUE_LENGTH)) + "...");
    }

    VerifyReport report() {
        List<VerifyReport.Table> all =
                tables.values().stream().map(TableFindings::report).toList();
        Set<VerifyReport.Outcome> good = Set.of(VerifyReport.Outcome.EQUAL, VerifyReport.Outcome.SKIPPED);
        return new VerifyReport(all.stream().allMatch(table -> good.contains(table.outcome())), all);
    }
}
