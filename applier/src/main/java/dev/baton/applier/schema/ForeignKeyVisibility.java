package dev.baton.applier.schema;

import java.util.List;
import java.util.Set;

/**
 * How far a table's list of foreign keys can be trusted. The server shows a foreign key only to an account that has a
 * privilege on the child.
 *
 * @param references the foreign keys that refer to it, taken before the rest of its
 *     definition was read; see {@link Dependents#referencesTo}
 * @param mayHaveHiddenChildren whether the account lacks the privileges to see every table
 * @param belowHiddenTable whether a cascade may reach the table by way of one that the account cannot see
 * @param indexes the columns of each index that is more than a unique key on one column. A foreign key may refer to
 *     the first few columns of any index
 */
public record ForeignKeyVisibility(
        Set<String> references, boolean mayHaveHiddenChildren, boolean belowHiddenTable, List<List<Integer>> indexes) {
    public static final ForeignKeyVisibility ALL_KNOWN = new ForeignKeyVisibility(Set.of(), false, false, List.of());
}
