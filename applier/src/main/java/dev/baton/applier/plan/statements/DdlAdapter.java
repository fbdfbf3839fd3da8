package dev.baton.applier.plan.statements;

import dev.baton.applier.binlog.QueryEvent;
import dev.baton.applier.error.StopException;
import dev.baton.applier.mysql.Sql;
import dev.baton.applier.plan.rules.TableFilter;
import dev.baton.applier.plan.statements.StatementPlan.Skip;
import dev.baton.applier.schema.sql.Cursor;
import dev.baton.applier.schema.sql.ParsedStatement.Form;
import dev.baton.applier.schema.sql.ParsedStatement.Trait;
import dev.baton.filters.Names;
import dev.baton.filters.TableName;
import dev.baton.filters.WorkTable;
import java.util.Set;
import java.util.function.Consumer;
import java.util.function.Predicate;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Fits the source's DDL to a target that has only what the rules let through, for the first copy and for the log alike.
 * It works in the source's names, before rewrites and routes. It remembers nothing: what was left out earlier follows
 * from the rules, the source's definitions and what the target has.
 */
public final class DdlAdapter {
    /** The table that gh-ost creates for a moment to block its own RENAME. It has the old table's name, and no rows. */
    private static final String GHOST_SENTRY = "ghost-cut-over-sentry";

    private final TableFilter filter;
    private final TargetObjects target;
    private final SourceTables source;

    public DdlAdapter(TableFilter filter, TargetObjects target, SourceTables source) {
        this.filter = filter;
        this.target = target;
        this.source = source;
    }

    /**
     * The text that creates or alters a table, a view or a trigger, or null if nothing of it is left.
     *
     * @param lacks whether the target will have no table or view for one of the source's
     * @param onOmission is told of each thing that is left out though no rule names it, and why
     * @throws StopException if a table cannot be created under the rules
     */
    public @Nullable EditedText adapt(
            QueryEvent create, int version, Predicate<TableName> lacks, Consumer<String> onOmission) {
        SessionStatus status = new SessionStatus(create, target.version());
        StatementDraft draft = new StatementDraft(status.text(target), status, version, create.database());
        boolean kept = !hasRules() || adapt(draft, lacks);
        draft.omissions.forEach(onOmission);
        return kept ? draft.text : null;
    }

    /** For a logged statement that the filters let through. Returns null unless nothing of it is left. */
    @Nullable
    Skip adapt(StatementDraft draft) {
        if (!(hasRules() || mayDropImplicitIndex(draft))
                || draft.kind != StatementPlan.Kind.DDL
                || adapt(draft, this::lacks)) {
            return null;
        }
        if (draft.statement.form() == Form.VIEW && draft.repeatable && !target.lacks(draft.changed.get(0))) {
            // Its earlier definition must not stay.
            draft.replaced = true;
            draft.further.add(draft.text.encode("DROP VIEW IF EXISTS " + Sql.name(draft.changed.get(0))));
            return null;
        }
        return new Skip(
                draft.omissions.isEmpty()
                        ? "it concerns only what the rules leave out"
                        : String.join("; ", draft.omissions),
                true);
    }

    private boolean hasRules() {
        return filter.rules().leavesAnyOut() || !filter.rowAndColumnRules().isEmpty();
    }

    /** A copied index that a foreign key seemed to have made may have given way on the target alone. */
    private boolean mayDropImplicitIndex(StatementDraft draft) {
        return draft.statement.form() == Form.ALTER_TABLE
                && draft.text.has(in -> in.at("DROP", "INDEX") || in.at("DROP", "KEY"))
                && String.valueOf(target.definitionOf(draft.changed.get(0))).contains(" FOREIGN KEY (");
    }

    /** A dry run's target also lacks the tables that the log has just created. */
    private boolean lacks(TableName table) {
        return !(filter.decide(table).applies() && source.definition(table) != null) && lacksUnderAnyName(table);
    }

    /** A route to one table does not take a view along. */
    private boolean lacksUnderAnyName(TableName table) {
        return Stream.of(filter.destinationOf(table), filter.rules().rewrite(table))
                .distinct()
                .allMatch(target::lacks);
    }

    /** Whether the name is that of a view which has been left out. */
    boolean isMissingView(TableName name) {
        return hasRules() && source.table(name) == null && lacksUnderAnyName(name);
    }

    private boolean adapt(StatementDraft draft, Predicate<TableName> lacks) {
        try {
            return adaptByForm(draft, lacks);
        } catch (IllegalArgumentException e) {
            throw new StopException(
                    "A statement on " + draft.changed + " cannot be fitted to the rules: " + e.getMessage() + ".",
                    StatementAdvice.BY_HAND);
        }
    }

    private boolean adaptByForm(StatementDraft draft, Predicate<TableName> lacks) {
        return switch (draft.statement.form()) {
            case CREATE_TABLE, ALTER_TABLE, ALTER_AND_RENAME -> table(draft);
            case VIEW, CREATE_TRIGGER -> program(draft, lacks);
            case MAINTENANCE -> histogram(draft);
            case DROP -> {
                allowMissingViews(draft);
                yield true;
            }
            default -> true;
        };
    }

    private boolean table(StatementDraft draft) {
        TableName table = draft.subject();
        boolean creates = draft.statement.form() == Form.CREATE_TABLE;
        if (draft.text.cursor().at("TRUNCATE") || (creates && isGhostSentry(draft, table))) {
            return true;
        }
        IgnoredClauses.cut(draft);
        draft.applyEdits();
        TargetTableItems items =
                new TargetTableItems(creates ? null : target.definitionOf(filter.destinationOf(table)));
        boolean kept =
                new TableAdapter(new TableStatement(draft, source, filter.rowAndColumnRules()), filter, items).adapt();
        if (kept) {
            draft.applyEdits();
        }
        return kept;
    }

    private static boolean isGhostSentry(StatementDraft draft, TableName table) {
        return WorkTable.isOne(table) && draft.text.toString().contains(GHOST_SENTRY);
    }

    private boolean program(StatementDraft draft, Predicate<TableName> lacks) {
        ProgramAdapter program = new ProgramAdapter(draft, filter, source);
        TableName name = draft.subject();
        boolean isView = draft.statement.form() == Form.VIEW;
        program.requireSameRulesForCopy();
        String why = program.whyLeftOut(lacks);
        if (why != null) {
            boolean headStays = program.replaceBody();
            draft.omissions.add(
                    (isView ? "view " : headStays ? "the body of trigger " : "trigger ") + name + ": " + why);
            if (!headStays) {
                return false;
            }
        }
        if (isView && draft.text.cursor().at("ALTER") && target.lacks(draft.changed.get(0))) {
            draft.text.replace(draft.text.cursor().current(), "CREATE OR REPLACE");
        } else if (!isView && !draft.changed.isEmpty()) {
            program.cutOrder(other ->
                    target.tableOfTrigger(new TableName(draft.changed.get(0).database(), other)) == null);
        }
        draft.applyEdits();
        return true;
    }

    /** ANALYZE TABLE can set a histogram from data that holds the column's values. */
    private boolean histogram(StatementDraft draft) {
        Cursor in = draft.text.cursor();
        in.skipTo(Set.of("HISTOGRAM"));
        TableName table = draft.subject();
        if (!in.accept("HISTOGRAM", "ON") || !filter.rowAndColumnRules().narrows(table)) {
            return true;
        }
        HiddenColumns hidden = HiddenColumns.of(filter.rowAndColumnRules(), table, source.definition(table));
        boolean reveals = in.names().stream().anyMatch(column -> hidden.isHidden(Names.lower(column.object())));
        if (reveals
                || (in.at("USING", "DATA")
                        && !filter.rowAndColumnRules().rowsOf(table).isEmpty())) {
            draft.omissions.add("a histogram of " + table + ": it is of values that the rules hide");
            return false;
        }
        return true;
    }

    private void allowMissingViews(StatementDraft draft) {
        if (draft.statement.is(Trait.VIEW)
                && !draft.repeatable
                && draft.changed.stream().anyMatch(target::lacks)) {
            Cursor in = draft.text.cursor();
            in.take();
            draft.text.addAfter(in.take(), "IF EXISTS");
            draft.repeatable = true;
        }
    }
}
