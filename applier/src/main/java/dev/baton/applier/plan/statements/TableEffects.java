package dev.baton.applier.plan.statements;

import dev.baton.applier.schema.sql.Cursor;
import dev.baton.applier.schema.sql.Dialect;
import dev.baton.applier.schema.sql.Element;
import dev.baton.applier.schema.sql.ParsedStatement;
import dev.baton.applier.schema.sql.Token;
import dev.baton.filters.TableName;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** What a planned statement does to which tables, for those that other shards feed too. Read only when asked. */
public final class TableEffects {
    private static final int LONGEST_TEXT = 2000;

    /** What kind of statement it is. */
    public enum Effect {
        DML,
        CREATE,
        ALTER,
        /** Any change to partitions or to the table's file. */
        PARTITION,
        TRUNCATE,
        DROP,
        /** The tables are old and new names in turn. */
        RENAME,
        /** Creates, alters or drops one view, routine, trigger or event. */
        OBJECT,
        CREATE_DATABASE,
        DROP_DATABASE,
        OTHER
    }

    private final StatementDraft draft;
    private final ParsedStatement statement;

    TableEffects(StatementDraft draft) {
        this.draft = draft;
        statement = draft.statement;
    }

    public Effect effect() {
        return switch (statement.form()) {
            case DML, CALL -> Effect.DML;
            case CREATE_TABLE -> Effect.CREATE;
            case ALTER_TABLE ->
                verb().equals("TRUNCATE") ? Effect.TRUNCATE : changesStorage() ? Effect.PARTITION : Effect.ALTER;
            case ALTER_AND_RENAME, RENAME -> Effect.RENAME;
            case DROP ->
                !statement.is(ParsedStatement.Trait.VIEW)
                        ? Effect.DROP
                        : draft.changed.size() == 1 ? Effect.OBJECT : Effect.OTHER;
            case VIEW, CREATE_TRIGGER, DROP_TRIGGER, PROCEDURE, FUNCTION, EVENT -> Effect.OBJECT;
            case CREATE_DATABASE -> Effect.CREATE_DATABASE;
            case DROP_DATABASE -> Effect.DROP_DATABASE;
            case ALTER_DATABASE, MAINTENANCE, LIBRARY, ACCOUNT, FLUSH_PRIVILEGES, OTHER -> Effect.OTHER;
        };
    }

    private boolean changesStorage() {
        return draft.text.has(in -> in.at("PARTITION")
                || in.at("REMOVE", "PARTITIONING")
                || in.at("UPGRADE", "PARTITIONING")
                || in.at("DISCARD", "TABLESPACE")
                || in.at("IMPORT", "TABLESPACE"));
    }

    /** What has been taken out of it because of the rules, and why. */
    public List<String> omissions() {
        return draft.omissions;
    }

    /** Whether it can change no definitions but those of its tables, and of tables that have foreign keys with them. */
    public boolean isConfined() {
        return Set.of(Effect.CREATE, Effect.ALTER, Effect.PARTITION, Effect.TRUNCATE)
                        .contains(effect())
                && !draft.text.has(in -> in.at("REFERENCES") || in.at("FOREIGN") || in.at("CONSTRAINT"));
    }

    /** The first word. */
    public String verb() {
        return draft.text.cursor().current().key();
    }

    /** The source's names of the tables that it changes. */
    public List<TableName> sources() {
        return draft.sources;
    }

    /** The target's name for each of {@link #sources}. */
    public List<TableName> targets() {
        return draft.changed;
    }

    /** What its first name means on the source. For a database, that is the second part. */
    public TableName firstName() {
        return draft.subject();
    }

    /** The source's names for all that it may read. Some are no tables. */
    public List<TableName> mentions() {
        return NameScanner.tablesIn(draft.text).stream().map(draft::onSource).toList();
    }

    /** Whether a CREATE TABLE also fills the table by a query. */
    public boolean selects() {
        return draft.text.holdsQuery();
    }

    /** The columns that a CREATE TABLE lists, in lower case. */
    public List<String> columns() {
        return Element.columnNames(Element.of(draft.logged));
    }

    /** The source's table that a CREATE TABLE is LIKE, or null. */
    public @Nullable TableName template() {
        return draft.template();
    }

    /** What an ALTER does, with the target's names. */
    public List<Clause> clauses() {
        return Clause.allOf(draft.text.edited(), dialect());
    }

    public Dialect dialect() {
        return draft.text.dialect();
    }

    /** The same for two statements that differ only in spelling, once they have the target's names. */
    public String key() {
        EditedText edited = new EditedText(draft.text.edited(), dialect());
        List<Token> tokens = new ArrayList<>();
        for (Cursor in = edited.cursor();
                !in.atEnd() && !(in.at(";") && in.following().isEnd()); ) {
            tokens.add(in.take());
        }
        return edited.keyOf(tokens);
    }

    /** As the source logged it, for a message. Not for DML, which holds row values. */
    public String text() {
        String text = draft.text.toString().strip().replaceAll("\\s+", " ");
        return text.length() > LONGEST_TEXT ? text.substring(0, LONGEST_TEXT) + "..." : text;
    }
}
