package dev.baton.applier.plan.statements;

import dev.baton.filters.TableName;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;

/** What to do with one logged statement. */
public sealed interface StatementPlan {
    /** The one setting that a server refuses to set inside a transaction, even to the value it has. */
    String TIMESTAMP_DEFAULTS = "explicit_defaults_for_timestamp";

    /** How a statement relates to the transaction around it. */
    enum Kind {
        /** Joins the open transaction. */
        DML,
        /** Creates, alters, renames or drops only temporary tables. */
        TEMPORARY,
        /** Commits implicitly. So may any statement that is not recognised. */
        DDL
    }

    /**
     * @param reason holds no statement text
     * @param noteworthy whether the user should hear of it, because no rule of theirs asked for it
     */
    record Skip(String reason, boolean noteworthy) implements StatementPlan {}

    /**
     * All names are the target's.
     *
     * @param database the default database, or empty if none is to be selected
     * @param settings session variable to SQL value, to be set in this order after the database is selected
     * @param sql in the client character set of the settings; all but the last are repeatable
     * @param changed the tables and views it writes or redefines; for trigger DDL, the trigger's table
     * @param repeatable whether running it twice in a row equals running it once
     * @param effectShowsInDefinitions whether the definitions of {@code changed} and {@code objects} tell if it ran
     * @param objects the other objects it redefines
     * @param temporaryCreated to be added to the open temporary tables after {@code temporaryDropped} is removed
     */
    record Run(
            Kind kind,
            String database,
            Map<String, String> settings,
            List<byte[]> sql,
            List<TableName> changed,
            boolean repeatable,
            boolean effectShowsInDefinitions,
            List<ObjectName> objects,
            List<TableName> temporaryCreated,
            List<TableName> temporaryDropped,
            TableEffects tableEffects)
            implements StatementPlan {
        /** With a statement of baton's own in its place, which is repeatable if it is DDL. */
        public Run instead(Kind ownKind, String own) {
            return with(ownKind, List.of(tableEffects.dialect().encode(own)), true);
        }

        /** With a repeatable statement of baton's own before it. */
        public Run after(String own) {
            return with(
                    kind,
                    Stream.concat(Stream.of(tableEffects.dialect().encode(own)), sql.stream())
                            .toList(),
                    repeatable);
        }

        private Run with(Kind newKind, List<byte[]> newSql, boolean repeats) {
            return new Run(
                    newKind,
                    database,
                    settings,
                    newSql,
                    changed,
                    repeats,
                    effectShowsInDefinitions,
                    objects,
                    temporaryCreated,
                    temporaryDropped,
                    tableEffects);
        }
    }
}
