package dev.baton.applier.write.batch;

import static dev.baton.applier.write.batch.ModelTable.AMOUNT;
import static dev.baton.applier.write.batch.ModelTable.ID;
import static dev.baton.applier.write.batch.ModelTable.NAME;
import static dev.baton.applier.write.batch.ModelTable.REF;

import dev.baton.applier.binlog.RowKind;
import dev.baton.applier.error.ErrorNumber;
import java.util.ArrayList;
import java.util.EnumMap;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Objects;
import java.util.TreeMap;

/** Row changes as the specification of a replica has them. A row is a map from column to value. */
final class ModelDatabase {
    static final int OK = 0;
    static final int REFUSED_AMOUNT = 3;
    static final int CHECK_FAILED = 3819;

    private final Map<ModelTable, List<Map<Integer, Object>>> tables = new EnumMap<>(ModelTable.class);
    private final boolean checksAmounts;

    ModelDatabase(boolean checksAmounts) {
        this.checksAmounts = checksAmounts;
        for (ModelTable table : ModelTable.values()) {
            tables.put(table, new ArrayList<>());
        }
    }

    ModelDatabase copy() {
        return copy(checksAmounts);
    }

    ModelDatabase copy(boolean withCheck) {
        ModelDatabase copy = new ModelDatabase(withCheck);
        tables.forEach((table, rows) -> rows.forEach(row -> copy.rows(table).add(new HashMap<>(row))));
        return copy;
    }

    List<Map<Integer, Object>> rows(ModelTable table) {
        return tables.get(table);
    }

    List<String> dump() {
        return tables.entrySet().stream()
                .flatMap(table -> table.getValue().stream().map(row -> table.getKey() + " " + new TreeMap<>(row)))
                .sorted()
                .toList();
    }

    /** Returns MySQL's error number, and changes nothing unless that is {@link #OK}. */
    int apply(
            ModelTable table,
            RowKind kind,
            boolean checksKeys,
            Map<Integer, Object> before,
            Map<Integer, Object> after) {
        Map<Integer, Object> old = kind == RowKind.INSERT ? null : find(table, before);
        if (kind != RowKind.INSERT && old == null) {
            return ErrorNumber.ROW_NOT_FOUND;
        }
        Map<Integer, Object> next = kind == RowKind.DELETE ? null : new HashMap<>(old == null ? Map.of() : old);
        if (next != null) {
            next.putAll(after);
            int error = refusal(table, old, next, checksKeys);
            if (error != OK) {
                return error;
            }
        }
        if (table == ModelTable.PARENT
                && checksKeys
                && old != null
                && (next == null || !next.get(ID).equals(old.get(ID)))) {
            if (!matching(ModelTable.RESTRICTED_CHILD, REF, old.get(ID)).isEmpty()) {
                return ErrorNumber.ROW_IS_REFERENCED;
            }
            for (Map<Integer, Object> child : matching(ModelTable.CASCADED_CHILD, REF, old.get(ID))) {
                if (next == null) {
                    rows(ModelTable.CASCADED_CHILD).remove(child);
                } else {
                    child.put(REF, next.get(ID));
                }
            }
        }
        rows(table).remove(old);
        if (next != null) {
            rows(table).add(next);
        }
        return OK;
    }

    private int refusal(ModelTable table, Map<Integer, Object> old, Map<Integer, Object> next, boolean checksKeys) {
        if (checksAmounts && table == ModelTable.CHECKED && Objects.equals(next.get(AMOUNT), REFUSED_AMOUNT)) {
            return CHECK_FAILED;
        }
        for (int column : table.uniqueColumns()) {
            if (matching(table, column, next.get(column)).stream().anyMatch(row -> row != old)) {
                return ErrorNumber.DUPLICATE_KEY;
            }
        }
        boolean refers = table.isChild()
                && checksKeys
                && next.get(REF) != null
                && (old == null
                        || !next.get(REF).equals(old.get(REF))
                        || !next.get(ID).equals(old.get(ID)));
        return refers && matching(ModelTable.PARENT, ID, next.get(REF)).isEmpty() ? ErrorNumber.NO_PARENT_ROW : OK;
    }

    private Map<Integer, Object> find(ModelTable table, Map<Integer, Object> before) {
        if (table == ModelTable.KEYLESS) {
            return rows(table).stream().filter(before::equals).findFirst().orElse(null);
        }
        int key = table.uniqueColumns().get(0);
        return matching(table, key, before.get(key)).stream().findFirst().orElse(null);
    }

    private List<Map<Integer, Object>> matching(ModelTable table, int column, Object value) {
        return rows(table).stream()
                .filter(row -> value != null && Objects.equals(weight(column, row.get(column)), weight(column, value)))
                .toList();
    }

    /** Names compare without case and accents. */
    private static Object weight(int column, Object value) {
        return column == NAME && value != null
                ? ((String) value).toLowerCase(Locale.ROOT).replace('é', 'e')
                : value;
    }
}
