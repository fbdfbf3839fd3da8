package dev.baton.applier.binlog;

/**
 * A row image as it is in an event: a null bit for each of its columns, then the values that are not NULL.
 *
 * @param jsonDiffs the JSON columns that hold changes to a document, not a document
 */
public record Row(ColumnSet columns, ColumnSet jsonDiffs, byte[] bytes, int start, int end) {
    /** The image before an insert and after a delete. */
    public static final Row NONE = new Row(ColumnSet.NONE, ColumnSet.NONE, new byte[0], 0, 0);

    public int length() {
        return end - start;
    }
}
