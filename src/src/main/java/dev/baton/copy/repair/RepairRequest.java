package dev.baton.copy.repair;

import dev.baton.filters.TableName;
import java.util.List;

/**
 * What {@code baton repair} has asked for.
 *
 * @param tables by the source's or the target's names
 * @param ofStop whether they are those of a transaction, of which the filters may leave some out
 * @param withRelatives whether the tables that they refer to, or that refer to them, are meant too
 */
public record RepairRequest(List<TableName> tables, boolean ofStop, boolean withRelatives) {
    private static final String NAMED = "N";
    private static final String OF_STOP = "S";
    private static final String RELATED = "R";

    /** One text for each table, with the kind of the request. */
    public List<String> keys() {
        String kind = withRelatives ? RELATED : ofStop ? OF_STOP : NAMED;
        return tables.stream()
                .map(table -> kind + table.database() + "\0" + table.table())
                .toList();
    }

    /** The keys of any number of requests, as one. */
    public static RepairRequest of(List<String> keys) {
        return new RepairRequest(
                keys.stream()
                        .map(key -> key.substring(1).split("\0", 2))
                        .map(name -> new TableName(name[0], name[1]))
                        .toList(),
                keys.stream().noneMatch(key -> key.startsWith(NAMED)),
                keys.stream().anyMatch(key -> key.startsWith(RELATED)));
    }
}
