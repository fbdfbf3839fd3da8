package dev.baton.it.history;

import dev.baton.applier.schema.source.SourceTable;
import dev.baton.filters.TableName;
import dev.baton.it.harness.Session;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import java.util.TreeSet;
import java.util.stream.Collectors;

/** What information_schema says of the tables in d1 and d2, as lines that a {@link SourceTable} can be put into too. */
public final class CatalogFacts {
    public final Map<String, List<String>> columnNames = new TreeMap<>();
    final Map<String, List<String>> keyNames = new TreeMap<>();
    final Map<String, List<String>> foreignKeyNames = new TreeMap<>();
    final Map<TableName, Set<String>> lines = new HashMap<>();

    public CatalogFacts(Session session) {
        read(session, columnNames, """
                COLUMN_NAME, CONCAT_WS(' ', 'column', ORDINAL_POSITION, COLUMN_NAME, COLUMN_TYPE, IS_NULLABLE,
                  IFNULL(COLLATION_NAME, 'binary'), IF(EXTRA LIKE '%auto_inc%', 'AUTO_INCREMENT',
                  IF(EXTRA LIKE '%VIRTUAL%', 'VIRTUAL', IF(EXTRA LIKE '%STORED%', 'STORED', 'CONSTANT'))),
                  EXTRA LIKE '%INVISIBLE%') FROM information_schema.COLUMNS WHERE""");
        // 5.7 shows the 25 bytes of a whole POINT as a prefix. The generator writes none of that length.
        read(session, keyNames, """
                INDEX_NAME, LOWER(CONCAT_WS(' ', 'key', INDEX_NAME, SEQ_IN_INDEX, IFNULL(COLUMN_NAME, '()'),
                  IF(INDEX_TYPE IN ('SPATIAL', 'FULLTEXT'), CONCAT(INDEX_TYPE, ' 0'), CONCAT(IF(INDEX_NAME = 'PRIMARY', 'PRIMARY',
                  IF(NON_UNIQUE, 'KEY', 'UNIQUE')), ' ', IF(@@version LIKE '5.%' AND SUB_PART = 25, 0, IFNULL(SUB_PART, 0))))))
                  FROM information_schema.STATISTICS WHERE""");
        read(session, foreignKeyNames, """
                CONSTRAINT_NAME, LOWER(CONCAT_WS(' ', 'foreign', CONSTRAINT_NAME, COLUMN_NAME,
                  CONCAT(REFERENCED_TABLE_SCHEMA, '.', REFERENCED_TABLE_NAME), REFERENCED_COLUMN_NAME))
                  FROM information_schema.KEY_COLUMN_USAGE WHERE REFERENCED_TABLE_NAME IS NOT NULL AND""");
        read(session, new HashMap<>(), "'', TABLE_COLLATION FROM information_schema.TABLES WHERE");
    }

    private void read(Session session, Map<String, List<String>> names, String query) {
        for (List<String> row : session.rows(
                "SELECT TABLE_SCHEMA, TABLE_NAME, " + query + " TABLE_SCHEMA IN ('d1', 'd2') ORDER BY 3")) {
            TableName table = new TableName(row.get(0), row.get(1));
            names.computeIfAbsent(table.toString(), unused -> new ArrayList<>()).add(Session.quoteName(row.get(2)));
            lines.computeIfAbsent(table, unused -> new TreeSet<>()).add(plain(row.get(3)));
        }
    }

    static Set<String> linesOf(SourceTable table) {
        List<String> lines = new ArrayList<>(List.of(table.collation().name()));
        for (SourceTable.Column column : table.columns()) {
            lines.add("column %d %s %s %s %s %s %d"
                    .formatted(
                            table.indexOf(column.name()) + 1,
                            column.name(),
                            column.type().sqlType(),
                            column.nullable() ? "YES" : "NO",
                            column.type().collation().name(),
                            column.filling(),
                            column.invisible() ? 1 : 0));
        }
        for (SourceTable.Index key : table.keys()) {
            int place = 0;
            for (SourceTable.IndexPart part : key.parts()) {
                lines.add("key %s %d %s %s %d"
                        .formatted(
                                key.name(),
                                ++place,
                                part.isExpression() ? "()" : part.columns().get(0),
                                key.kind(),
                                part.prefix())
                        .toLowerCase(Locale.ROOT));
            }
        }
        for (SourceTable.ForeignKey key : table.foreignKeys()) {
            for (int i = 0; i < key.columns().size(); i++) {
                lines.add("foreign %s %s %s %s"
                        .formatted(
                                key.name(),
                                key.columns().get(i),
                                key.parent(),
                                key.parentColumns().get(i))
                        .toLowerCase(Locale.ROOT));
            }
        }
        return lines.stream().map(CatalogFacts::plain).collect(Collectors.toCollection(TreeSet::new));
    }

    /** Without what only changes how values are shown, and what versions spell differently. */
    private static String plain(String line) {
        return line.replaceAll("(int|year)\\(\\d+\\)", "$1")
                .replace(" zerofill", "")
                .replace("\0", "\\0")
                .replace("utf8_", "utf8mb3_")
                .replace("geometrycollection", "geomcollection");
    }
}
