package dev.baton.applier.schema.sql;

import dev.baton.filters.TableName;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;

/** The net effect of a chain of renames, in which a table may pass through several names. */
public final class Renames {
    private final List<TableName> firstNames = new ArrayList<>();
    private final Map<TableName, TableName> destinations = new LinkedHashMap<>();

    /** @param names old and new names in turn */
    public Renames(List<TableName> names) {
        Map<TableName, TableName> firstNameOf = new HashMap<>();
        for (int i = 0; i < names.size(); i += 2) {
            TableName first = Objects.requireNonNullElse(firstNameOf.remove(names.get(i)), names.get(i));
            firstNameOf.put(names.get(i + 1), first);
            firstNames.add(first);
            destinations.put(first, names.get(i + 1));
        }
    }

    /** For each pair, the first name of the table that it moves. */
    public List<TableName> firstNames() {
        return firstNames;
    }

    /** Each table's first name and its last. */
    public Map<TableName, TableName> destinations() {
        return destinations;
    }

    /** Whether the same names exist before and after. */
    public boolean onlySwaps() {
        return destinations.keySet().containsAll(destinations.values());
    }
}
