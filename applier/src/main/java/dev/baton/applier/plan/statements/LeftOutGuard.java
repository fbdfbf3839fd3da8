package dev.baton.applier.plan.statements;

import dev.baton.applier.binlog.QueryEvent;
import dev.baton.applier.error.StopException;
import dev.baton.applier.plan.rules.TableFilter;
import dev.baton.applier.schema.StoredObjects;
import dev.baton.applier.schema.sql.Cursor;
import dev.baton.applier.schema.sql.Name;
import dev.baton.applier.schema.sql.ParsedStatement;
import dev.baton.applier.schema.sql.ParsedStatement.Form;
import dev.baton.applier.schema.sql.StatementParser;
import dev.baton.applier.schema.sql.Token;
import dev.baton.filters.Names;
import dev.baton.filters.TableName;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/**
 * Stops at statement-format DML that the filters leave out, but that wrote a replicated table through one of the source's
 * triggers, views or routines. It follows those that the source shows. Of the others, the log tells the databases that
 * they have used.
 */
public final class LeftOutGuard {
    private static final Set<String> WRITES = Set.of("INSERT", "REPLACE", "UPDATE", "DELETE");

    /** Behind these, UPDATE starts no statement. */
    private static final Set<String> BEFORE_OTHER_UPDATE = Set.of("FOR", "KEY");

    /** These can stand in a table's place. */
    private static final Set<String> KEYWORDS = Set.of("INTO", "FROM", "TABLE", "SELECT", "IGNORE", "LOW_PRIORITY");

    private final TableFilter filter;
    private final TargetObjects target;
    private final Function<String, @Nullable StoredObjects> source;
    private final Map<String, StoredObjects> databases = new HashMap<>();
    private final Set<String> followed = new HashSet<>();
    private final Set<String> usedDatabases = new HashSet<>();

    /** @param source gives a database's objects under names in lower case, or null if it cannot be asked */
    public LeftOutGuard(TableFilter filter, TargetObjects target, Function<String, @Nullable StoredObjects> source) {
        this.filter = filter;
        this.target = target;
        this.source = source;
    }

    /** To be called at each DDL that runs. */
    public void forget() {
        databases.clear();
    }

    /** For each statement that is left out. */
    public void check(QueryEvent query) {
        SessionStatus status = new SessionStatus(query, target.version());
        EditedText text = status.text(target);
        ParsedStatement statement = text.parse(status.updatedTables());
        if (statement.form() != Form.DML && statement.form() != Form.CALL) {
            forget();
            return;
        }
        followed.clear();
        usedDatabases.clear();
        follow(text, query.database(), statement.form() == Form.DML ? statement.names() : List.of());
        for (String database : status.usedDatabases()) {
            if (!usedDatabases.contains(Names.lower(database))
                    && !database.equals(TableFilter.ACCOUNT_SCHEMA)
                    && filter.decideDatabase(database).applies()) {
                throw refusal("may have written database " + database);
            }
        }
    }

    private void follow(EditedText text, String database, List<Name> written) {
        for (Name name : written) {
            TableName table = name.in(database);
            StoredObjects objects = objectsOf(table.database());
            String key = Names.lower(table.table());
            if (objects.tables().contains(key) && filter.decide(table).applies()) {
                throw refusal("has written " + table);
            }
            followBodies(table, objects.triggers().get(key), LeftOutGuard::writesOf);
            followBodies(table, objects.views().get(key), NameScanner::tablesIn);
        }
        for (Name name : NameScanner.tablesIn(text)) {
            if (name.database() != null || !KEYWORDS.contains(name.object().toUpperCase(Locale.ROOT))) {
                TableName table = name.in(database);
                usedDatabases.add(Names.lower(table.database()));
                List<String> view = objectsOf(table.database()).views().get(Names.lower(table.table()));
                followBodies(table, view, body -> List.of());
            }
        }
        for (TableName routine : NameScanner.callsIn(text, database)) {
            followBodies(routine, objectsOf(routine.database()).routine(routine.table()), LeftOutGuard::writesOf);
        }
    }

    private void followBodies(TableName owner, @Nullable List<String> bodies, Function<EditedText, List<Name>> writes) {
        for (String body : bodies == null ? List.<String>of() : bodies) {
            EditedText text = new EditedText(body);
            List<Name> written = writes.apply(text);
            if (followed.add(owner + " " + written.size() + " " + body)) {
                follow(text, owner.database(), written);
            }
        }
    }

    private static List<Name> writesOf(EditedText body) {
        List<Name> written = new ArrayList<>();
        for (Cursor in = body.cursor(); !in.atEnd(); in.take()) {
            if (in.current().in(WRITES)
                    && !in.following().is("(")
                    && !in.previous().in(BEFORE_OTHER_UPDATE)) {
                written.addAll(statementAt(body, in.current()).names());
            }
        }
        return written;
    }

    private static ParsedStatement statementAt(EditedText body, Token first) {
        List<Token> tokens = new ArrayList<>();
        for (Cursor in = body.cursorAt(first.start()); !in.atEnd() && !in.at(";"); ) {
            tokens.add(in.take());
        }
        return StatementParser.parse(body.cursor(tokens), 0);
    }

    private StoredObjects objectsOf(String database) {
        return Objects.requireNonNullElse(databases.computeIfAbsent(database, source), StoredObjects.NONE);
    }

    private static StopException refusal(String effect) {
        return new StopException(
                "A statement-format change that the filters leave out " + effect
                        + ", which is replicated, through a trigger, view or routine.",
                "Use binlog_format=ROW on the source. Make that part of the change on the target by hand, then go on with"
                        + " --in-doubt=applied.");
    }
}
