package dev.baton.copy.target;

import dev.baton.applier.binlog.Position;
import dev.baton.applier.plan.statements.StatementObjects;
import dev.baton.applier.schema.TableDefinition;
import dev.baton.copy.scan.LiveSource;
import dev.baton.filters.TableName;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import java.util.TreeSet;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** Works out, before a part of the log is applied, what its DDL does to an unfinished copy. */
public final class DdlReview {
    private final CopyRecord copy;
    private final Set<TableName> unsure;

    public DdlReview(CopyRecord copy) {
        this.copy = copy;
        unsure = new TreeSet<>(copy.tables().comparator());
    }

    /**
     * A table that DDL changed before it was wholly read starts again, as a snapshot does not hide DDL. So does each
     * table that trades names or rows with it, earlier or later.
     */
    public void prepareFor(List<DdlLookahead.Ddl> statements, LiveSource source) throws SQLException {
        List<Set<TableName>> groups = new ArrayList<>();
        for (DdlLookahead.Ddl ddl : statements) {
            Set<TableName> group = tablesOf(ddl.subjects());
            groups.add(group);
            group.stream().filter(table -> !wasReadBefore(table, ddl.before())).forEach(unsure::add);
        }
        for (TableCopy table : copy.incomplete()) {
            if (table.isBegun() && !hasSameDefinition(table, source)) {
                unsure.add(table.name());
            }
        }
        spread(unsure, groups);
        copy.recopy(new RecopyReason(unsure, "DDL changed it during its copy"));
        if (!copy.incomplete().isEmpty()) {
            noteNewTables(statements, groups);
        }
    }

    private boolean wasReadBefore(TableName table, Position place) {
        TableCopy part = copy.tables().get(table);
        return part == null || part.wasReadBefore(place);
    }

    private static boolean hasSameDefinition(TableCopy table, LiveSource source) {
        TableDefinition now = source.definition(table.name());
        return now != null
                && TableCopy.digestOf(now).equals(table.chunks().get(0).definition());
    }

    /** The copy has to know them, since a reason to copy the others again can apply to them too. */
    private void noteNewTables(List<DdlLookahead.Ddl> statements, List<Set<TableName>> groups) throws SQLException {
        Set<TableName> followed = new TreeSet<>(copy.tables().comparator());
        Set<TableName> filled = new TreeSet<>(copy.tables().comparator());
        for (int i = 0; i < groups.size(); i++) {
            StatementObjects statement = statements.get(i).subjects();
            if (statement.effect() == StatementObjects.Effect.CREATES_TABLE) {
                (statement.selects() ? filled : followed).addAll(groups.get(i));
            }
        }
        spread(filled, groups);
        copy.markForRecopy(filled);
        followed.addAll(copy.tables().keySet());
        spread(followed, groups);
        copy.noteFollowed(followed);
    }

    private Set<TableName> tablesOf(StatementObjects statement) {
        List<TableName> names = statement.names();
        Stream<TableName> tables = switch (statement.effect()) {
            case CREATES_TABLE, REDEFINES, DROPS -> names.stream();
            case DROPS_DATABASE ->
                copy.tables().keySet().stream()
                        .filter(table ->
                                copy.tables().comparator().compare(new TableName(table.database(), ""), names.get(0))
                                        == 0);
            case WRITES, KEEPS_ROWS, ON_MEMBERS, ON_DATABASE, OTHER -> Stream.empty();
        };
        return tables.filter(table -> copy.scope().wants(table) && !copy.scope().isNew(table))
                .collect(Collectors.toSet());
    }

    private static void spread(Set<TableName> tables, List<Set<TableName>> groups) {
        for (boolean grew = true; grew; ) {
            grew = false;
            for (Set<TableName> group : groups) {
                grew |= group.stream().anyMatch(tables::contains) && tables.addAll(group);
            }
        }
    }
}
