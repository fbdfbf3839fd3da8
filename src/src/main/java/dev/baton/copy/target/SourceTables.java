package dev.baton.copy.target;

import dev.baton.applier.binlog.TableMap;
import dev.baton.applier.error.StopException;
import dev.baton.applier.schema.Collation;
import dev.baton.applier.schema.ColumnDefinition;
import dev.baton.applier.schema.TableDefinition;
import dev.baton.filters.TableName;
import java.util.Comparator;
import org.jspecify.annotations.Nullable;

/** What the target's side needs to know of the source. A failure there is thrown as a {@link StopException}. */
public interface SourceTables {
    /** As it is now, or null if there is no such base table. */
    @Nullable
    TableDefinition definition(TableName table);

    int compare(Collation collation, byte[] left, byte[] right);

    /** Whether a row has the ENUM's or SET's member of that index, spelt as the definition has it. */
    boolean confirmsMember(TableName table, ColumnDefinition column, int index);

    /** Whether it logs the rows that a foreign key's cascade changes. */
    boolean logsCascades();

    boolean logsOnlyRows();

    /** The settings under which its sessions compute, unless they choose others. */
    GeneratedColumnSettings computation();

    int version();

    /** An order in which two spellings of one table's name are equal. */
    Comparator<TableName> nameOrder();

    /** The table map under which copied rows go to the same columns as logged ones. */
    TableMap mapOf(TableDefinition table, TableDefinition target);
}
