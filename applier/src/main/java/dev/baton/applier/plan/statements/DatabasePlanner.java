package dev.baton.applier.plan.statements;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.baton.applier.mysql.Sql;
import dev.baton.applier.plan.statements.StatementPlan.Skip;
import dev.baton.applier.schema.sql.Cursor;
import dev.baton.applier.schema.sql.Name;
import dev.baton.applier.schema.sql.ParsedStatement.Form;
import dev.baton.applier.schema.sql.Token;
import dev.baton.filters.Filter;
import dev.baton.filters.TableName;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Plans CREATE, ALTER and DROP DATABASE. */
record DatabasePlanner(Filter rules, StatementFilter filter, TargetObjects target, boolean safe) {
    @Nullable
    Skip plan(StatementDraft draft) {
        List<Name> names = draft.statement.names();
        String source = names.isEmpty() ? draft.sourceDatabase : names.get(0).object();
        String database = safe || names.isEmpty() ? rules.rewrite(source) : rules.fold(source);
        Skip skip = filter.database(source, database);
        if (skip != null) {
            return skip;
        }
        draft.objects.add(new ObjectName(ObjectName.Type.DATABASE, new TableName(database, "")));
        if (names.isEmpty()) {
            return null;
        }
        draft.database = "";
        boolean rewritten = !database.equals(rules.fold(source));
        if (rewritten) {
            draft.text.replace(names.get(0), Sql.name(database));
        }
        Form form = draft.statement.form();
        if (form == Form.DROP_DATABASE) {
            return drop(draft, database);
        }
        if (safe && form == Form.CREATE_DATABASE && !draft.repeatable && (rewritten || isShared(database))) {
            adopt(draft, database);
        }
        return null;
    }

    /** Whether the database holds anything that is not the source's, and so has outlived a DROP DATABASE. */
    private boolean isShared(String database) {
        return !target.objectsOf(database).stream().allMatch(object -> isReplicated(database, object));
    }

    /** Creates the database if need be, and gives it the defaults that a new one would have. */
    private void adopt(StatementDraft draft, String database) {
        Cursor in = draft.text.cursor();
        Token verb = in.take();
        draft.text.addAfter(in.take(), "IF NOT EXISTS");
        draft.repeatable = true;
        EditedText alter = draft.text.original();
        alter.replace(verb, "ALTER");
        alter.replace(in.name(), Sql.name(database));
        if (in.atEnd() || in.at(";")) {
            alter.addAfter(in.previous(), "COLLATE " + StatementContext.collationName(draft.status.serverCollation()));
        }
        draft.further.add(alter.edited());
    }

    private @Nullable Skip drop(StatementDraft draft, String database) {

        List<TargetObject> all = target.objectsOf(database);
        List<TargetObject> dropped = all.stream()
                .filter(object -> !safe || isReplicated(database, object))
                .toList();
        dropped.stream()
                .filter(DatabasePlanner::isTable)
                .forEach(o -> draft.changed.add(new TableName(database, o.name())));
        if (dropped.size() == all.size()) {
            return null;
        }
        if (dropped.isEmpty()) {
            return new Skip("DROP DATABASE is left out: nothing in " + database + " is replicated", true);
        }
        draft.replaced = true;
        draft.repeatable = true;
        // The statements are ours, and tables that stay may refer to those that go.
        draft.settings.put("character_set_client", "utf8mb4");
        draft.settings.put("foreign_key_checks", "0");
        for (TargetObject object : dropped) {
            String sql = "DROP " + object.type() + " IF EXISTS " + Sql.name(new TableName(database, object.name()));
            draft.further.add(sql.getBytes(UTF_8));
        }
        return null;
    }

    private boolean isReplicated(String database, TargetObject object) {
        return !isTable(object)
                || rules.decide(new TableName(database, rules.fold(object.name())))
                        .applies();
    }

    private static boolean isTable(TargetObject object) {
        return object.type() == TargetObject.Type.TABLE || object.type() == TargetObject.Type.VIEW;
    }
}
