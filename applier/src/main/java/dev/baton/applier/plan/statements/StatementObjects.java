package dev.baton.applier.plan.statements;

import dev.baton.applier.binlog.QueryEvent;
import dev.baton.applier.schema.sql.Name;
import dev.baton.applier.schema.sql.ParsedStatement;
import dev.baton.applier.schema.sql.Token;
import dev.baton.filters.TableName;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/** What a logged statement is about, in the source's names and before any filter has judged it. */
public final class StatementObjects {
    /** What a statement does to its subjects. */
    public enum Effect {
        /** It writes the tables. A function call names none, and may write any. */
        WRITES,
        CREATES_TABLE,
        /** It alters, empties, exchanges or renames the tables. */
        REDEFINES,
        DROPS,
        /** It leaves their rows and columns as they are: ANALYZE, a view's definition, a new trigger. */
        KEEPS_ROWS,
        /** The subjects are routines, events or a trigger to be dropped, which only their database speaks for. */
        ON_MEMBERS,
        /** The subject is a database, with an empty second part. */
        ON_DATABASE,
        DROPS_DATABASE,
        OTHER
    }

    private final QueryEvent query;
    private final EditedText text;
    private final ParsedStatement statement;

    public StatementObjects(QueryEvent query, TargetObjects target) {
        this.query = query;
        SessionStatus status = new SessionStatus(query, target.version()).forServerWrittenTable();
        text = status.text(target);
        statement = text.parse(status.updatedTables());
    }

    public Effect effect() {
        if (statement.is(ParsedStatement.Trait.TEMPORARY)) {
            return selects() ? Effect.WRITES : Effect.KEEPS_ROWS;
        }
        return switch (statement.form()) {
            case DML, CALL -> Effect.WRITES;
            case CREATE_TABLE -> Effect.CREATES_TABLE;
            case ALTER_TABLE, ALTER_AND_RENAME, RENAME -> Effect.REDEFINES;
            case DROP -> Effect.DROPS;
            case MAINTENANCE, VIEW, CREATE_TRIGGER -> Effect.KEEPS_ROWS;
            case DROP_TRIGGER, PROCEDURE, FUNCTION, LIBRARY, EVENT -> Effect.ON_MEMBERS;
            case CREATE_DATABASE, ALTER_DATABASE -> Effect.ON_DATABASE;
            case DROP_DATABASE -> Effect.DROPS_DATABASE;
            case ACCOUNT, FLUSH_PRIVILEGES, OTHER -> Effect.OTHER;
        };
    }

    public List<TableName> names() {
        List<Name> names = statement.names();
        return switch (statement.form()) {
            case CREATE_DATABASE, ALTER_DATABASE, DROP_DATABASE ->
                List.of(new TableName(
                        names.isEmpty() ? query.database() : names.get(0).object(), ""));
            case CREATE_TRIGGER -> List.of(names.get(1).in(query.database()));
            case CALL, ACCOUNT -> List.of();
            default -> names.stream().map(name -> name.in(query.database())).toList();
        };
    }

    /** Whether a CREATE TABLE fills its table, as it does in a statement-format log. */
    public boolean selects() {
        return statement.form() == ParsedStatement.Form.CREATE_TABLE && text.holdsQuery();
    }

    /** Every word of the statement that could name an object, in lower case. */
    public Set<String> words() {
        Set<String> words = new HashSet<>();
        NameScanner.scan(
                text,
                mention -> mention.parts().stream()
                        .filter(Token::isName)
                        .forEach(part -> words.add(text.lowerCaseNameOf(part))));
        return words;
    }

    /** The statement for some of its tables, at least one; or null if its tables depend on each other. */
    public @Nullable QueryEvent onlyFor(Predicate<TableName> kept) {
        if (statement.form() != ParsedStatement.Form.DROP && statement.form() != ParsedStatement.Form.MAINTENANCE) {
            return null;
        }
        EditedText edited = text.original();
        ReplicaEdits.keepItems(
                edited, statement.names(), 1, names().stream().map(kept::test).toList());
        return query.withSql(edited.edited());
    }
}
