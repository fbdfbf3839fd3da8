package dev.baton.applier.schema.sql;

import dev.baton.filters.TableName;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;

/** The net effect of a chain of renames, in which a name may be only a stop on a table's way. */
public final class Renames {
    private final List<TableName> travellers = new ArrayList<>();
    private final Map<TableName, TableName> destinations = new LinkedHashMap<>();

    /** @param names old and new names in turn */
    public Renames(List<TableName> names) {
        Map<TableName, TableName> occupants = new HashMap<>();
        for (int i = 0; i < names.size(); i += 2) {
            TableName occupant = occupants.remove(names.get(i));
            TableName traveller = occupant != null ? occupant : names.get(i);
            occupants.put(names.get(i + 1), traveller);
            travellers.add(traveller);
            destinations.put(traveller, names.get(i + 1));
        }
    }

    /** For each pair, the first name of the table that it moves. */
    public List<TableName> travellers() {
        return travellers;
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
