package dev.baton.applier.plan.statements;

import dev.baton.applier.binlog.QueryEvent;
import dev.baton.applier.plan.statements.StatementPlan.Kind;
import dev.baton.applier.schema.sql.Element;
import dev.baton.applier.schema.sql.Name;
import dev.baton.applier.schema.sql.ParsedStatement;
import dev.baton.applier.schema.sql.ParsedStatement.Trait;
import dev.baton.applier.schema.sql.SqlText;
import dev.baton.filters.TableName;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** One statement on its way to a {@link StatementPlan.Run}. */
final class StatementDraft {
    final QueryEvent query;
    final int sourceVersion;

    /** The text before any edit. */
    final SqlText logged;

    ParsedStatement statement;
    EditedText text;
    final SessionStatus status;
    final Map<String, String> settings;

    /** The default database on the source. */
    final String sourceDatabase;

    /** Run before the statement. Each is repeatable. */
    final List<byte[]> earlier = new ArrayList<>();

    /** Run after the statement, or in its place if it is {@link #replaced}. */
    final List<byte[]> further = new ArrayList<>();

    /** What the {@link DdlAdapter} has taken out, and why. */
    final List<String> omissions = new ArrayList<>();

    final List<TableName> changed = new ArrayList<>();

    /** The source's name for each changed table that the statement names. */
    final List<TableName> sources = new ArrayList<>();

    final List<ObjectName> objects = new ArrayList<>();
    final List<TableName> temporaryCreated = new ArrayList<>();
    final List<TableName> temporaryDropped = new ArrayList<>();
    Kind kind = Kind.DDL;
    String database;
    boolean replaced;
    boolean repeatable;
    boolean hiddenEffect;

    StatementDraft(EditedText text, SessionStatus status, int sourceVersion, String database) {
        this.query = status.query;
        this.sourceVersion = sourceVersion;
        this.text = text;
        this.logged = text;
        this.statement = text.parse(status.updatedTables());
        this.status = status;
        this.settings = status.settings();
        this.sourceDatabase = query.database();
        this.database = database;
        this.repeatable = statement.is(Trait.REPEATABLE);
        this.hiddenEffect = statement.is(Trait.HIDDEN_EFFECT);
    }

    /** What a name in the statement means on the source. */
    TableName onSource(Name name) {
        return name.in(sourceDatabase);
    }

    /** The source's name for what the statement names first. */
    TableName subject() {
        return onSource(statement.name());
    }

    /** For a statement that creates or alters a table. */
    List<Element> elements() {
        return Element.of(text, statement.name());
    }

    /** The source's table that a CREATE TABLE is LIKE, or null. */
    @Nullable
    TableName template() {
        Name like = text.template(statement.name());
        return like == null ? null : onSource(like);
    }

    /** Goes on from the text as it is edited so far, so that later edits do not see what is cut. */
    void applyEdits() {
        text = new EditedText(text.edited(), text.dialect());
        statement = text.parse(status.updatedTables());
    }

    StatementPlan.Run toRun() {
        List<byte[]> sql = new ArrayList<>(further);
        if (!replaced) {
            sql.add(0, text.edited());
        }
        sql.addAll(0, earlier);
        return new StatementPlan.Run(
                kind,
                database,
                Collections.unmodifiableMap(settings),
                List.copyOf(sql),
                changed.stream().distinct().toList(),
                repeatable,
                kind == Kind.DDL && !hiddenEffect && !(changed.isEmpty() && objects.isEmpty()),
                List.copyOf(objects),
                List.copyOf(temporaryCreated),
                List.copyOf(temporaryDropped),
                new TableEffects(this));
    }
}
