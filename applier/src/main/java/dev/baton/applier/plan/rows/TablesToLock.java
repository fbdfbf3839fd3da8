package dev.baton.applier.plan.rows;

import dev.baton.applier.binlog.ByteReader;
import dev.baton.applier.binlog.RowsEvent;
import dev.baton.applier.error.StopException;
import dev.baton.applier.plan.types.Semantics;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.List;
import java.util.function.IntPredicate;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** The tables that one source statement has mapped, by their 48-bit ids, and MySQL's check_table_map over them. */
public final class TablesToLock {
    /** The outcomes of check_table_map. */
    public enum Outcome {
        OK_TO_PROCESS,
        FILTERED_OUT,
        SAME_ID_MAPPING_SAME_TABLE,
        SAME_ID_MAPPING_DIFFERENT_TABLE,
        FILTERED_WITH_XA_ACTIVE
    }

    /** A table and the id under which the statement has mapped it. */
    public record Entry(long id, MappedTable table) {}

    private static final Logger LOG = LoggerFactory.getLogger(TablesToLock.class);

    /** A join has up to 61; only triggers and cascades add more. Finding one takes a pass over the list. */
    private static final int MAX_TABLES = 10_000;

    private final Semantics semantics;
    private final IntPredicate skipErrors;
    private final MappedTable.Planning planning;
    private final List<Entry> listed = new ArrayList<>();
    private final List<Entry> filtered = new ArrayList<>();
    private boolean opened;

    public TablesToLock(Semantics semantics, IntPredicate skipErrors, MappedTable.Planning planning) {
        this.skipErrors = skipErrors;
        this.semantics = semantics;
        this.planning = planning;
    }

    /** Judges a table map, and lists its table if the outcome is {@link Outcome#OK_TO_PROCESS}. */
    public Outcome checkTableMap(long id, MappedTable table, boolean xaActive) {
        if (listed.size() + filtered.size() >= MAX_TABLES) {
            throw ByteReader.damaged("its statement maps more than " + MAX_TABLES + " tables");
        }
        if (!table.verdict().applies()) {
            filtered.add(new Entry(id, table));
            return xaActive ? Outcome.FILTERED_WITH_XA_ACTIVE : Outcome.FILTERED_OUT;
        }
        MappedTable earlier = find(listed, id);
        if (earlier != null) {
            return earlier.target().equals(table.target())
                    ? Outcome.SAME_ID_MAPPING_SAME_TABLE
                    : Outcome.SAME_ID_MAPPING_DIFFERENT_TABLE;
        }
        listed.add(new Entry(id, table));
        opened = false;
        return Outcome.OK_TO_PROCESS;
    }

    /** The event's changes for the target, in order. */
    public List<RowRun> convert(RowsEvent rows, String zone) throws SQLException {
        if (!opened) {
            // Every listed table is checked before any row is applied, even one that gets no rows.
            for (int i = listed.size() - 1; i >= 0 && !listed.isEmpty(); i--) {
                open(listed.get(i));
            }
            opened = true;
        }
        MappedTable table = find(listed, rows.tableId());
        if (table == null && semantics == Semantics.SAFE && find(filtered, rows.tableId()) == null && rows.hasRows()) {
            throw new StopException(
                    "A rows event is for table id " + rows.tableId() + ", which no table map of its statement names.",
                    "The log is damaged or starts inside a statement. Start at the beginning of a transaction, or"
                            + " skip such events as MySQL does with --semantics=native.");
        }
        return table == null ? List.of() : table.open(planning).convert(rows, zone);
    }

    private void open(Entry entry) throws SQLException {
        try {
            entry.table.open(planning);
        } catch (StopException e) {
            if (e.errorNumber() == StopException.UNNUMBERED
                    || e.getCause() != null
                    || !skipErrors.test(e.errorNumber())) {
                throw e;
            }
            LOG.warn("Skipped error {}: rows for {} were left out", e.errorNumber(), entry.table.target());
            // MySQL gives up the whole statement, with the rows of its other tables.
            List<Entry> dropped = semantics == Semantics.NATIVE ? List.copyOf(listed) : List.of(entry);
            listed.removeAll(dropped);
            filtered.addAll(dropped);
        }
    }

    /** After {@link #convert} has failed, takes the table that could not be opened off the list. Null if all could. */
    public @Nullable Entry removeUnopened() {
        for (int i = listed.size() - 1; i >= 0; i--) {
            if (listed.get(i).table.converter() == null) {
                return listed.remove(i);
            }
        }
        return null;
    }

    /** The table that the statement has mapped to this id, whether it passes the filters or not. */
    public @Nullable MappedTable mapped(long id) {
        MappedTable table = find(listed, id);
        return table != null ? table : find(filtered, id);
    }

    /** Empties the list, as the end of a statement does. */
    public void clear() {
        listed.clear();
        filtered.clear();
    }

    private static @Nullable MappedTable find(List<Entry> entries, long id) {
        for (int i = 0; i < entries.size(); i++) {
            if (entries.get(i).id == id) {
                return entries.get(i).table;
            }
        }
        return null;
    }
}
