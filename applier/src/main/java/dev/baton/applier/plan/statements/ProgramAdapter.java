package dev.baton.applier.plan.statements;

import static java.util.Objects.requireNonNull;

import dev.baton.applier.error.StopException;
import dev.baton.applier.plan.rules.TableFilter;
import dev.baton.applier.schema.sql.Cursor;
import dev.baton.applier.schema.sql.Name;
import dev.baton.applier.schema.sql.ParsedStatement;
import dev.baton.applier.schema.sql.Token;
import dev.baton.filters.Names;
import dev.baton.filters.TableName;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Collection;
import java.util.Deque;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/** Finds the views and triggers that the target cannot have, or whose text may hold values that the rules hide. */
final class ProgramAdapter {
    private static final String OSC_TRIGGER = "pt_osc_";
    private static final Set<String> SERVER_DATABASES =
            Set.of("information_schema", "performance_schema", "mysql", "sys");
    private static final Set<String> NO_TABLES = Set.of("SELECT", "WITH", "VALUES", "TABLE", "DUAL", "LATERAL", "OJ");
    private static final Set<String> BEFORE_ALL_COLUMNS =
            Set.of("SELECT", "ALL", "DISTINCT", "DISTINCTROW", "STRAIGHT_JOIN", ",", ".");
    private static final Set<String> BETWEEN_EXPRESSIONS = Set.of(
            "SELECT", "FROM", "JOIN", "ON", "WHERE", "AND", "OR", "GROUP", "HAVING", "ORDER", "LIMIT", "UNION", "SET",
            ";");

    private final EditedText text;
    private final ParsedStatement statement;
    private final TableFilter filter;
    private final String database;
    private final boolean isView;
    private final Map<TableName, HiddenColumns> hidden = new LinkedHashMap<>();

    /** The tables that each name or alias can stand for, by that name in lower case. */
    private final Map<String, Set<TableName>> labels = new HashMap<>();

    ProgramAdapter(StatementDraft draft, TableFilter filter, SourceTables source) {
        this.filter = filter;
        text = draft.text;
        statement = draft.statement;
        isView = statement.form() == ParsedStatement.Form.VIEW;
        database = isView
                ? draft.sourceDatabase
                : draft.onSource(statement.names().get(1)).database();
        List<Name> tables = new ArrayList<>(tablesInBody());
        if (!isView) {
            tables.add(statement.names().get(1));
            labels.put("new", new HashSet<>(Set.of(ownTable())));
            labels.put("old", new HashSet<>(Set.of(ownTable())));
        }
        for (Name name : tables) {
            TableName table = name.in(database);
            hidden.computeIfAbsent(
                    table,
                    unused -> HiddenColumns.of(
                            filter.rowAndColumnRules(),
                            table,
                            filter.rowAndColumnRules().hasColumnRules(table) ? source.definition(table) : null));
            Cursor in = text.cursorAfter(name);
            in.accept("AS");
            for (String label : List.of(Names.lower(name.object()), text.lowerCaseNameOf(in.current()))) {
                labels.computeIfAbsent(label, unused -> new HashSet<>()).add(table);
            }
        }
    }

    private TableName ownTable() {
        return statement.names().get(1).in(database);
    }

    private int bodyStart() {
        return statement.names().get(statement.names().size() - 1).end();
    }

    /** Without the words that only stand in a table's place. */
    private List<Name> tablesInBody() {
        Set<Integer> others = new HashSet<>();
        Set<String> commonTables = new HashSet<>();
        for (Cursor in = text.cursorAt(bodyStart()); !in.atEnd(); ) {
            Token previous = in.previous();
            Token token = in.take();
            if (token.is("USING") && isView) {
                in.value().forEach(word -> others.add(word.start()));
            } else if (token.in(NO_TABLES) || (isView && in.at("("))) {
                others.add(token.start());
            }
            boolean listed = previous.is("WITH") || previous.is("RECURSIVE") || previous.is(",");
            if (listed && token.isName() && (in.at("AS", "(") || in.at("("))) {
                commonTables.add(text.lowerCaseNameOf(token));
            }
        }
        return NameScanner.tablesIn(text).stream()
                .filter(name -> name.start() >= bodyStart() && !others.contains(name.start()))
                .filter(name -> name.database() != null || !commonTables.contains(Names.lower(name.object())))
                .toList();
    }

    /**
     * Null if it can be created.
     *
     * @param lacks whether the target has no table or view for one of the source's
     */
    @Nullable
    String whyLeftOut(Predicate<TableName> lacks) {
        if (isView) {
            for (TableName table : hidden.keySet()) {
                if (!SERVER_DATABASES.contains(Names.lower(table.database())) && lacks.test(table)) {
                    return "it reads " + table + ", which the target lacks";
                }
            }
        } else if (isOfOnlineChange(statement)
                && (filter.rowAndColumnRules().narrows(ownTable())
                        || filter.rules().routing().isRouted(ownTable()))) {
            return "it fills the work table of pt-online-schema-change, whose rows are in the log";
        }
        return whyHidden();
    }

    static boolean isOfOnlineChange(ParsedStatement statement) {
        return statement.name().object().startsWith(OSC_TRIGGER);
    }

    /** With {@code --new-table-name}, only its triggers tell that a table is pt-online-schema-change's copy. */
    void requireSameRulesForCopy() {
        Cursor in = text.cursorAt(bodyStart());
        if (isView
                || !isOfOnlineChange(statement)
                || !filter.rowAndColumnRules().narrows(ownTable())) {
            return;
        }
        in.skipTo(Set.of("INTO"));
        TableName copy = in.accept("INTO") ? in.name().in(database) : ownTable();
        if (filter.decide(copy).applies() && !filter.rowAndColumnRules().treatsAlike(ownTable(), copy)) {
            throw new StopException(
                    "pt-online-schema-change is about to copy the rows of " + ownTable() + " to " + copy
                            + ", which has other rules on columns and rows.",
                    "Give both names the same rules.");
        }
    }

    /** A masked column may be named, but not beside a constant, which may be one of its values. */
    private @Nullable String whyHidden() {
        String masked = null;
        boolean constant = false;
        Deque<Boolean> inQuery = new ArrayDeque<>(List.of(true));
        Collection<TableName> tables = hidden.keySet();
        for (Cursor in = text.cursorAt(bodyStart()); !in.atEnd(); in.take()) {
            Token token = in.current();
            String word = token.isName() ? text.lowerCaseNameOf(token) : "";
            if (token.is("(")) {
                inQuery.push(in.following().is("SELECT"));
            } else if (token.is(")") && inQuery.size() > 1) {
                inQuery.pop();
            } else if (token.in(BETWEEN_EXPRESSIONS) || (token.is(",") && inQuery.getFirst())) {
                masked = null;
                constant = false;
            } else if (token.type() == Token.Type.STRING
                    || (token.type() == Token.Type.WORD && Character.isDigit(word.charAt(0)))) {
                constant = true;
            }
            boolean all = isView
                    && (token.is("NATURAL")
                            || token.is("TABLE")
                            || (token.is("*") && in.previous().in(BEFORE_ALL_COLUMNS)));
            // In a trigger, SET may be followed by a column.
            boolean column = in.mayNameColumn()
                    || (token.isName()
                            && in.previous().is("SET")
                            && !in.following().is("."));
            for (TableName table : all || column ? tables : List.<TableName>of()) {
                HiddenColumns columns = requireNonNull(hidden.get(table));
                if (all ? columns.leavesAnyOut() : columns.isLeftOut(word)) {
                    return "it uses a column of " + table + " that the rules leave out";
                }
                masked = !all && columns.isHidden(word) ? "column " + word + " of " + table : masked;
            }
            if (masked != null && constant) {
                return "it may hold a value of " + masked + ", which is masked";
            }
            if (!token.is(".")) {
                tables = in.following().is(".") ? labels.getOrDefault(word, hidden.keySet()) : hidden.keySet();
            }
        }
        return null;
    }

    /**
     * For a trigger that is left out. A statement-format change to its table must not go on without it, so unless the
     * rules on that table stop such a change anyway, the trigger stays with a body that fails. Returns whether it does.
     */
    boolean replaceBody() {
        if (isView || filter.rowAndColumnRules().narrows(ownTable()) || isOfOnlineChange(statement)) {
            return false;
        }
        Cursor in = afterHead();
        text.replace(
                in.current(),
                "SIGNAL SQLSTATE '45000' SET MESSAGE_TEXT = 'baton left out the body of this trigger, which names a hidden column'");
        int start = in.current().end();
        in.skipTo(Set.of());
        text.cut(start, in.current().start());
        return true;
    }

    /** The trigger that it FOLLOWS or PRECEDES may have been left out. */
    void cutOrder(Predicate<String> lacksTrigger) {
        Cursor in = text.cursorAt(bodyStart());
        if (in.accept("FOR", "EACH")
                && in.accept("ROW")
                && (in.at("FOLLOWS") || in.at("PRECEDES"))
                && lacksTrigger.test(in.nameOf(in.following()))) {
            text.cut(in.current().start(), in.following().end());
        }
    }

    private Cursor afterHead() {
        Cursor in = text.cursorAt(bodyStart());
        in.skipAll(Set.of("FOR", "EACH", "ROW"));
        if (in.accept("FOLLOWS") || in.accept("PRECEDES")) {
            in.take();
        }
        return in;
    }
}
