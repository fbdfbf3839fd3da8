package dev.baton.copy.target;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;

import dev.baton.applier.error.StopException;
import dev.baton.applier.mysql.Queries;
import dev.baton.applier.mysql.Sql;
import dev.baton.applier.mysql.target.Target;
import dev.baton.applier.mysql.target.TargetErrors;
import dev.baton.applier.mysql.target.TargetSession;
import dev.baton.applier.plan.statements.StatementPlan;
import dev.baton.applier.support.Printable;
import java.sql.SQLException;
import java.util.List;
import java.util.Locale;
import java.util.Set;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** Has the target parse an object's CREATE without running it, to learn beforehand whether it can hold the object. */
final class TargetSyntax implements AutoCloseable {
    /** Bad syntax, and an unknown character set, collation or engine. PREPARE fails in other ways that mean nothing. */
    private static final Set<Integer> REFUSED = Set.of(1064, 1115, 1273, 1286);

    private static final Pattern ENGINE = Pattern.compile("\n\\) (?:/\\*.*?\\*/ )?ENGINE=(\\w+)");

    private final Target target;
    private final TargetSession session;
    private final Set<String> disabledEngines;

    TargetSyntax(Target target) throws SQLException {
        this.target = target;
        String disabled = Queries.string(target.pool(), "SELECT UPPER(@@disabled_storage_engines)");
        disabledEngines = Set.copyOf(List.of(disabled.strip().split("\\s*,\\s*", -1)));
        // Names need some database. The parser refuses any in information_schema before it has read the rest.
        List<String> databases = Queries.strings(
                target.pool(),
                "SELECT SCHEMA_NAME FROM information_schema.SCHEMATA"
                        + " WHERE SCHEMA_NAME NOT IN ('information_schema', 'performance_schema') LIMIT 1");
        session = target.openSession();
        for (String database : databases) {
            session.queue("USE " + Sql.name(database));
        }
    }

    void require(SchemaObject object, StatementPlan.Run plan) throws SQLException {
        String charset = requireNonNull(plan.settings().get("character_set_client"));
        for (byte[] sql : plan.sql()) {
            try {
                session.set("sql_mode", requireNonNull(plan.settings().get("sql_mode")));
                session.set("collation_connection", charset);
                // As bytes, since a table's expressions hold strings in the character sets of their columns.
                session.execute("SET @text = " + Sql.bytes(sql) + "; PREPARE parsed FROM @text");
            } catch (SQLException e) {
                if (TargetErrors.isTransient(e)) {
                    throw e;
                } else if (REFUSED.contains(e.getErrorCode())) {
                    throw refusal(object, e.getErrorCode(), TargetErrors.reason(e));
                }
            }
        }
        if (object.type() == SchemaObject.Type.TABLE) {
            requireEngine(object);
        }
    }

    private void requireEngine(SchemaObject table) {
        String text = new String(table.sql(), UTF_8);
        Matcher engine = ENGINE.matcher(text);
        String name = engine.find() ? engine.group(1) : "InnoDB";
        if (disabledEngines.contains(name.toUpperCase(Locale.ROOT))) {
            throw refusal(table, StopException.UNNUMBERED, name + " is among its disabled_storage_engines");
        } else if (!name.equals("InnoDB") && text.contains("\n/*!50100 PARTITION BY")) {
            throw refusal(table, StopException.UNNUMBERED, "since 8.0, " + name + " tables have no partitions");
        }
    }

    private static StopException refusal(SchemaObject object, int error, String why) {
        return new StopException(
                error,
                "The target cannot hold " + object + ": " + Printable.of(why) + ".",
                "Create it there beforehand in a form that the target takes, or filter it out.");
    }

    @Override
    public void close() {
        target.closeSession(session);
    }
}
