package dev.baton.applier.mysql.driver;

import com.mysql.cj.exceptions.CJException;
import com.mysql.cj.jdbc.exceptions.SQLExceptionsMapping;
import com.mysql.cj.protocol.Resultset;
import com.mysql.cj.protocol.ResultsetRows;
import com.mysql.cj.result.Row;
import java.sql.ResultSet;
import java.sql.SQLException;

/** Walks a result through the layer of Connector/J below JDBC, which takes several locks for each value. */
public final class RawRows {
    private final ResultsetRows rows;

    public RawRows(ResultSet result) {
        rows = ((Resultset) result).getRows();
    }

    /** Returns false if there is no further row. Otherwise it fills the array with that row's fields, as sent, or null. */
    public boolean next(byte[][] fields) throws SQLException {
        try {
            Row row = rows.next();
            for (int i = 0; row != null && i < fields.length; i++) {
                fields[i] = row.getBytes(i);
            }
            return row != null;
        } catch (CJException e) {
            throw SQLExceptionsMapping.translateException(e);
        }
    }
}
