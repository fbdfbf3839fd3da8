package dev.baton.applier.write.rows.sql;

import dev.baton.applier.binlog.ByteSink;
import java.sql.SQLException;
import java.util.Arrays;

/** Builds statements that list many rows between a head and a tail, and starts another when one is full. */
final class RowList {
    private final Statements statements;
    private final String head;
    private final String separator;
    private final byte[] tail;
    private final int maxRows;
    private final int countPerRow;
    private ByteSink text;
    private int rows;
    private int rowStart;

    /** Each row must add {@code countPerRow} to the count that the server reports. */
    RowList(Statements statements, String head, String separator, String tail, int maxRows, int countPerRow) {
        this.statements = statements;
        this.head = head;
        this.separator = separator;
        this.tail = new ByteSink().text(tail).toArray();
        this.maxRows = Math.min(maxRows, statements.maxRows());
        this.countPerRow = countPerRow;
        text = statements.begin();
    }

    /** Append the row, then call {@link #endRow}. */
    ByteSink beginRow() {
        text = rows == 0 ? statements.begin().text(head) : text.text(separator);
        rowStart = text.size();
        return text;
    }

    void endRow() throws SQLException {
        if (rows > 0 && (rows == maxRows || text.size() + tail.length > statements.preferredLength())) {
            byte[] last = Arrays.copyOfRange(text.array(), rowStart, text.size());
            text.truncate(rowStart - separator.length());
            finish();
            beginRow().bytes(last);
        }
        rows++;
    }

    /** Ends the statement in progress. No other may begin before that. */
    void finish() throws SQLException {
        if (rows > 0) {
            text.bytes(tail);
            statements.end((long) rows * countPerRow);
            rows = 0;
        }
    }
}
