package dev.baton.applier.plan.statements;

import dev.baton.applier.mysql.Sql;
import dev.baton.applier.schema.sql.Cursor;
import dev.baton.applier.schema.sql.Name;
import dev.baton.applier.schema.sql.ParsedStatement;
import dev.baton.applier.schema.sql.Token;
import dev.baton.filters.Filter;
import dev.baton.filters.TableName;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;

/** Puts the routed names into a statement. Stored bodies keep theirs: the target runs them only for statement logs. */
final class RouteEdits {
    private final StatementDraft draft;
    private final EditedText text;
    private final Filter rules;
    private final StatementFilter filter;
    private final TargetObjects target;

    /** The new names of the tables in the statement, by their old ones, for the columns that they qualify. */
    private final Map<String, String> renamed = new HashMap<>();

    private final Set<Integer> tableStarts = new HashSet<>();

    RouteEdits(StatementDraft draft, Filter rules, StatementFilter filter, TargetObjects target) {
        this.draft = draft;
        this.text = draft.text;
        this.rules = rules;
        this.filter = filter;
        this.target = target;
    }

    void edit() {
        List<Name> names = draft.statement.names();
        switch (draft.statement.form()) {
            case CREATE_TABLE, ALTER_TABLE, ALTER_AND_RENAME -> {
                names.forEach(this::route);
                routeParents(draft.subject());
            }
            case RENAME, DROP, MAINTENANCE -> names.forEach(this::route);
            case DML, VIEW -> {
                names.forEach(this::route);
                routeReads();
            }
            case CREATE_TRIGGER, DROP_TRIGGER -> {
                names.stream().skip(1).forEach(this::route);
                TableName trigger = draft.objects.get(0).name();
                if (!trigger.database().equals(rules.rewrite(draft.subject().database()))) {
                    text.replace(names.get(0), Sql.name(trigger));
                }
            }
            default -> {}
        }
        ParsedStatement.Form form = draft.statement.form();
        if (form == ParsedStatement.Form.CREATE_TABLE || form == ParsedStatement.Form.VIEW) {
            createDatabase(names.get(0));
        }
    }

    private void route(Name name) {
        tableStarts.add(name.start());
        if (filter.isRouted(draft, name)) {
            replace(name, filter.onTarget(draft, name));
        }
    }

    private void replace(Name name, TableName routed) {
        text.replace(name, Sql.name(routed));
        renamed.put(name.object(), routed.table());
    }

    /** Without a database a parent is in the child's, which may now be another. */
    private void routeParents(TableName child) {
        int tableEnd = draft.statement.name().end();
        for (Cursor in = text.cursor(); !in.atEnd(); ) {
            Token before = in.previous();
            Token token = in.take();
            boolean like = token.is("LIKE") && (before.end() == tableEnd || before.is("("));
            if ((like || token.is("REFERENCES")) && in.current().isName()) {
                Name name = in.name();
                TableName other = name.in(like ? draft.sourceDatabase : child.database());
                if (rules.routing().isRouted(other) || rules.routing().isRouted(child)) {
                    text.replace(name, Sql.name(rules.routing().destinationOf(other)));
                }
            }
        }
    }

    private void routeReads() {
        for (Name name : NameScanner.tablesIn(text)) {
            TableName source = draft.onSource(name);
            TableName routed = rules.routing().destinationOf(source);
            // Some words in a table's place are no table, and a pattern can match those too.
            if (tableStarts.add(name.start())
                    && rules.routing().isRouted(source)
                    && !target.columnsOf(routed).isEmpty()) {
                replace(name, routed);
            }
        }
        if (!renamed.isEmpty()) {
            NameScanner.scan(text, mention -> routeQualifier(mention.parts()));
        }
    }

    private void routeQualifier(List<Token> column) {
        Name table = column.size() < 2 ? null : Name.of(text, column.subList(0, column.size() - 1));
        if (table != null && !tableStarts.contains(table.start()) && renamed.containsKey(table.object())) {
            text.replace(table, Sql.name(renamed.get(table.object())));
        }
    }

    /** No source creates the database that a route leads into. It gets the defaults of the shard's own. */
    private void createDatabase(Name name) {
        String database = filter.onTarget(draft, name).database();
        if (filter.isRouted(draft, name) && target.collationOf(database) == null) {
            String own = target.collationOf(rules.rewrite(draft.onSource(name).database()));
            String collation =
                    own != null ? Sql.name(own) : StatementContext.collationName(draft.status.serverCollation());
            draft.earlier.add(
                    text.encode("CREATE DATABASE IF NOT EXISTS " + Sql.name(database) + " COLLATE " + collation));
        }
    }
}
