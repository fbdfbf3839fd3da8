package dev.baton.applier.copy;

import dev.baton.applier.commit.Destination;
import dev.baton.applier.error.StopException;
import dev.baton.applier.target.Lane;
import dev.baton.applier.target.Sql;
import dev.baton.filters.TableName;
import java.sql.SQLException;
import java.util.Collection;

/** Whose rows a target table holds. */
public final class Tenancy {
    private final Destination destination;
    private final Scope scope;

    Tenancy(Destination destination, Scope scope) {
        this.destination = destination;
        this.scope = scope;
    }

    /** Stops if a table that is to be copied has rows on the target which no channel has put there. */
    public static void refuseForeignRows(Destination destination, Scope scope, Collection<TableName> sources)
            throws SQLException {
        Tenancy tenancy = new Tenancy(destination, scope);
        for (TableName source : sources) {
            TableName target = scope.target(source);
            if (tenancy.hasRows(target)) {
                throw new StopException(
                        "The target's " + target + " holds rows that this copy did not put there, and baton never"
                                + " overwrites those.",
                        "Empty or drop it there, or filter " + source + " out. If the target is a copy of the source"
                                + " already, start a new channel with --start=gtids:SET or --start=FILE:POS.");
            }
        }
    }

    private boolean hasRows(TableName target) throws SQLException {
        return destination.objects().exists(target)
                && destination
                        .lanes()
                        .main()
                        .session()
                        .query("SELECT 1 FROM " + Sql.name(target) + " LIMIT 1")
                        .next();
    }

    void removeRowsOf(Lane lane, TableName source) throws SQLException {
        TableName target = scope.target(source);
        if (hasRows(target)) {
            lane.session().set("foreign_key_checks", "0");
            lane.session().execute("TRUNCATE TABLE " + Sql.name(target));
        }
    }
}
