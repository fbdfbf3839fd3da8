package dev.baton.applier.binlog;

import dev.baton.applier.error.StopException;

/** The column types that row images use. CHAR includes BINARY, and BLOB includes TEXT. */
public enum ColumnType {
    TINYINT(1),
    SMALLINT(2),
    INT(3),
    FLOAT(4),
    DOUBLE(5),
    /** The form from before MySQL 5.6, as are the other two OLD types. */
    OLD_TIMESTAMP(7),
    BIGINT(8),
    MEDIUMINT(9),
    DATE(10),
    OLD_TIME(11),
    OLD_DATETIME(12),
    YEAR(13),
    VARCHAR(15),
    BIT(16),
    TIMESTAMP(17),
    DATETIME(18),
    TIME(19),
    VECTOR(242),
    JSON(245),
    DECIMAL(246),
    ENUM(247),
    SET(248),
    BLOB(252),
    CHAR(254),
    GEOMETRY(255);

    private final int code;

    ColumnType(int code) {
        this.code = code;
    }

    public int code() {
        return code;
    }

    static ColumnType of(int code) {
        for (ColumnType type : values()) {
            if (type.code == code) {
                return type;
            }
        }
        throw new StopException(
                "A table has a column of type code " + code + ", which baton cannot read.",
                "Rebuild the table on the source with ALTER TABLE ... FORCE, or filter it out.");
    }

    public boolean isInteger() {
        return this == TINYINT || this == SMALLINT || this == MEDIUMINT || this == INT || this == BIGINT;
    }

    public boolean isReal() {
        return this == FLOAT || this == DOUBLE;
    }

    public boolean hasMembers() {
        return this == ENUM || this == SET;
    }

    /** Of the temporal types, these two have no date. */
    public boolean isTime() {
        return this == TIME || this == OLD_TIME;
    }

    public boolean isString() {
        return this == CHAR || this == VARCHAR || this == BLOB;
    }
}
