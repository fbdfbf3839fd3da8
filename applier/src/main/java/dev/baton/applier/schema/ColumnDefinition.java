package dev.baton.applier.schema;

import dev.baton.applier.binlog.WireType;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * A column of the target.
 *
 * @param sqlType as the server prints it: {@code int unsigned}, {@code float(5,1)}, {@code point}
 * @param collation binary for all but text, ENUM and SET
 * @param precision M of a FLOAT or DOUBLE (12 and 22 unless declared), or the dimensions of a VECTOR
 * @param scale D of a FLOAT or DOUBLE, if declared
 * @param members of an ENUM or SET, as information_schema has them: a character beyond U+FFFF reads as ?
 * @param srid that a geometry column demands
 * @param exactMembers the members with those characters too, where the server tells them
 * @param hidesMembers whether a ? in {@code exactMembers} may still stand for such a character
 * @param defaultValue its constant default as the catalog shows it; null for NULL, and if it has none or that is not known
 * @param uses has the names of the columns in its generating or default expression, and may have other words
 */
public record ColumnDefinition(
        String name,
        String sqlType,
        WireType wire,
        boolean unsigned,
        boolean nullable,
        Collation collation,
        int precision,
        @Nullable Integer scale,
        List<String> members,
        @Nullable Long srid,
        Filling filling,
        boolean updatesToNow,
        List<String> exactMembers,
        boolean hidesMembers,
        @Nullable String defaultValue,
        List<String> uses) {

    /** @param exact null if they cannot be read */
    ColumnDefinition withExactMembers(@Nullable List<String> exact) {
        return new ColumnDefinition(
                name,
                sqlType,
                wire,
                unsigned,
                nullable,
                collation,
                precision,
                scale,
                members,
                srid,
                filling,
                updatesToNow,
                exact == null ? members : exact,
                exact == null,
                defaultValue,
                uses);
    }

    /** Where the value comes from when an insert gives none. */
    public enum Filling {
        /** NOT NULL without a default. */
        NOTHING,
        /** A constant default, which may be NULL. */
        CONSTANT,
        CURRENT_TIMESTAMP,
        EXPRESSION,
        AUTO_INCREMENT,
        VIRTUAL,
        STORED
    }

    public boolean isVirtual() {
        return filling == Filling.VIRTUAL;
    }

    public boolean isGenerated() {
        return filling == Filling.VIRTUAL || filling == Filling.STORED;
    }
}
