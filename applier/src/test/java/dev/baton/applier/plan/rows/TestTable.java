package dev.baton.applier.plan.rows;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.baton.applier.binlog.ByteReader;
import dev.baton.applier.binlog.ByteSink;
import dev.baton.applier.binlog.Cells;
import dev.baton.applier.binlog.ColumnSet;
import dev.baton.applier.binlog.ColumnType;
import dev.baton.applier.binlog.Event;
import dev.baton.applier.binlog.EventHeader;
import dev.baton.applier.binlog.EventType;
import dev.baton.applier.binlog.FormatDescription;
import dev.baton.applier.binlog.Row;
import dev.baton.applier.binlog.RowsEvent;
import dev.baton.applier.binlog.SourceColumn;
import dev.baton.applier.binlog.TableMap;
import dev.baton.applier.binlog.WireType;
import dev.baton.applier.binlog.value.Decimals;
import dev.baton.applier.binlog.value.JsonText;
import dev.baton.applier.binlog.value.Temporals;
import dev.baton.applier.plan.types.TypedValues;
import dev.baton.applier.schema.Collation;
import dev.baton.applier.schema.ColumnDefinition;
import dev.baton.applier.schema.ForeignKey;
import dev.baton.applier.schema.ForeignKeyVisibility;
import dev.baton.applier.schema.TableDefinition;
import dev.baton.applier.schema.UniqueKey;
import dev.baton.applier.schema.source.SchemaChange;
import dev.baton.applier.schema.source.SourceSchema;
import dev.baton.applier.schema.source.SourceTable;
import dev.baton.applier.schema.source.TableState;
import dev.baton.applier.schema.sql.KeySyntax;
import dev.baton.applier.schema.sql.LoggedStatement;
import dev.baton.applier.schema.sql.SqlText;
import dev.baton.applier.schema.types.BuiltInCharsets;
import dev.baton.filters.TableName;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.BitSet;
import java.util.HexFormat;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.BiConsumer;
import java.util.function.Predicate;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/**
 * A table for tests that need no server, made from the text of a CREATE TABLE. It gives the events that a source would
 * log for it, and the definition that a target would have. Rows are written as {@code 1, 'a', NULL}, with {@code -} for
 * a column that the image lacks.
 */
public final class TestTable {
    public static final FormatDescription FORMAT = new FormatDescription(90700, 0, false, 42, false);

    private static final int UTF8MB4 = 255;
    private static final Pattern VALUE = Pattern.compile("'(?:[^']|'')*+'|[^,\\s][^,]*+");

    private final TableName name;
    private final SourceTable table;
    private final long id;
    private final boolean logsNames;

    private TestTable(TableName name, SourceTable table, long id, boolean logsNames) {
        this.name = name;
        this.table = table;
        this.id = id;
        this.logsNames = logsNames;
    }

    /**
     * It has table id 1, and is logged with {@code binlog_row_metadata=FULL}.
     *
     * @param name such as {@code shop.orders}
     * @param items what stands between the brackets of its CREATE TABLE
     */
    public static TestTable of(String name, String items) {
        String[] parts = name.split("\\.", 2);
        SourceSchema schema = new SourceSchema(true, false);
        schema.put(parts[0], new SourceSchema.Database(BuiltInCharsets.INSTANCE.collation(UTF8MB4), true));
        SqlText text = new SqlText("CREATE TABLE " + name + " (" + items + ")");
        TableName tableName = new TableName(parts[0], parts[1]);
        LoggedStatement create = new LoggedStatement(text, parts[0], UTF8MB4, UTF8MB4, true, false, false);
        TableState state = SchemaChange.of(create, schema).tables().get(tableName);
        if (state instanceof SourceTable table) {
            return new TestTable(tableName, table, 1, true);
        }
        throw new AssertionError(state);
    }

    public TestTable withId(long tableId) {
        return new TestTable(name, table, tableId, logsNames);
    }

    /** As a source with {@code binlog_row_metadata=MINIMAL} logs it. */
    public TestTable withoutNames() {
        return new TestTable(name, table, id, false);
    }

    public TableName name() {
        return name;
    }

    /** As an InnoDB table of the target. */
    public TableDefinition definition() {
        List<UniqueKey> keys = new ArrayList<>();
        for (SourceTable.Index key : table.keys()) {
            List<Integer> columns = key.parts().stream()
                    .map(part -> table.indexOf(part.columns().get(0)))
                    .toList();
            Map<Integer, Integer> prefixes = key.parts().stream()
                    .filter(part -> part.prefix() > 0)
                    .collect(Collectors.toMap(
                            part -> table.indexOf(part.columns().get(0)), SourceTable.IndexPart::prefix));
            if (key.kind() == KeySyntax.Kind.PRIMARY) {
                keys.add(0, new UniqueKey("PRIMARY", columns, prefixes, false, true));
            } else if (key.kind() == KeySyntax.Kind.UNIQUE) {
                keys.add(new UniqueKey(key.name(), columns, prefixes, false, true));
            }
        }
        List<ForeignKey> foreignKeys = table.foreignKeys().stream()
                .map(key -> new ForeignKey(
                        name,
                        key.columns(),
                        key.parent(),
                        key.parentColumns(),
                        key.onDelete().equals("CASCADE"),
                        key.onUpdate().equals("CASCADE"),
                        false))
                .toList();
        return new TableDefinition(
                name,
                true,
                columns(),
                keys,
                foreignKeys,
                false,
                false,
                table.hasGeneratedKey(),
                "",
                ForeignKeyVisibility.ALL_KNOWN);
    }

    public TableMap map() {
        return TableMap.parse(mapEvent());
    }

    /** As the schema history hands it on. */
    public TableMap completedMap() {
        return TableMap.parse(table.complete(map()).replace(mapEvent()));
    }

    public Event mapEvent() {
        List<SourceColumn> bare = columns().stream()
                .map(column -> new SourceColumn(
                        column.wire(), column.nullable(), null, null, null, null, null, column.precision()))
                .toList();
        ByteSink body = new ByteSink()
                .littleEndian(id, TableMap.ID_LENGTH)
                .bytes(new TableMap(name, table.hasGeneratedKey(), bare).encode());
        field(body, 1, signedness());
        field(
                body,
                3,
                each(
                        type -> type.isString() || type == ColumnType.VECTOR,
                        (column, out) -> out.packed(column.collation().id())));
        if (logsNames) {
            field(body, 4, each(type -> true, (column, out) -> text(column.name(), out)));
            field(body, 5, each(ColumnType.SET::equals, TestTable::members));
            field(body, 6, each(ColumnType.ENUM::equals, TestTable::members));
            field(body, 11, each(ColumnType::hasMembers, (column, out) -> out.packed(UTF8MB4)));
        }
        return event(EventType.TABLE_MAP, body);
    }

    /** Like the next two, it ends its statement. */
    public RowsEvent insert(String... rows) {
        return rows(EventType.WRITE_ROWS, rows);
    }

    /** @param images for each row in turn its image before and its image after */
    public RowsEvent update(String... images) {
        return rows(EventType.UPDATE_ROWS, images);
    }

    public RowsEvent delete(String... rows) {
        return rows(EventType.DELETE_ROWS, rows);
    }

    /** The same event, with more of its statement to come. */
    public static RowsEvent notLast(RowsEvent rows) {
        byte[] bytes = rows.event().bytes().clone();
        bytes[TableMap.CONTENT_OFFSET] &= (byte) ~RowsEvent.FLAG_STATEMENT_END;
        return RowsEvent.parse(
                new Event(bytes, FORMAT, rows.event().file(), rows.event().offset()));
    }

    public static Event event(int type, ByteSink body) {
        return new Event(new EventHeader(1_700_000_000, type, 1, 0, 0).build(body.toArray(), false), FORMAT, "log", 4);
    }

    public Row row(String values) {
        List<String> typed = VALUE.matcher(values)
                .results()
                .map(value -> value.group().strip())
                .toList();
        ColumnSet present = ColumnSet.matching(
                table.columns().size(), column -> !typed.get(column).equals("-"));
        ByteSink out = new ByteSink().zeros((present.size() + 7) / 8);
        for (int rank = 0; rank < present.size(); rank++) {
            byte[] value = TypedValues.encode(columns().get(present.get(rank)), typed.get(present.get(rank)));
            if (value == null) {
                Cells.setNullBit(out, 0, rank);
            } else {
                out.bytes(value);
            }
        }
        return new Row(present, ColumnSet.NONE, out.array(), 0, out.size());
    }

    /** Each change in this table's layout, as {@code INSERT 1, 'a'} or {@code UPDATE 1, 'a' -> 1, 'b'}. */
    public List<String> show(List<RowRun> runs) {
        return runs.stream()
                .flatMap(run -> run.changes().stream()
                        .map(change -> run.kind() + " "
                                + Stream.of(change.before(), change.after())
                                        .filter(image -> !image.columns().isEmpty())
                                        .map(this::show)
                                        .collect(Collectors.joining(" -> "))))
                .toList();
    }

    public String show(Row image) {
        Cells cells = new Cells(definition().layout()).load(image);
        return IntStream.range(0, table.columns().size())
                .mapToObj(i -> !cells.has(i)
                        ? "-"
                        : cells.isNull(i)
                                ? "NULL"
                                : show(columns().get(i), cells.bytes(), cells.contentStart(i), cells.end(i)))
                .collect(Collectors.joining(", "));
    }

    private static String show(ColumnDefinition column, byte[] bytes, int start, int end) {
        WireType wire = column.wire();
        int collation = column.collation().equals(Collation.BINARY)
                ? UTF8MB4
                : column.collation().id();
        return switch (wire.type()) {
            case TINYINT, SMALLINT, MEDIUMINT, INT, BIGINT ->
                column.unsigned()
                        ? Long.toUnsignedString(ByteReader.littleEndian(bytes, start, end - start))
                        : Long.toString(ByteReader.signedLittleEndian(bytes, start, end - start));
            case DECIMAL ->
                Decimals.read(bytes, start, wire.size(), wire.scale()).toPlainString();
            case CHAR, VARCHAR, BLOB -> "'" + BuiltInCharsets.INSTANCE.decode(collation, bytes, start, end) + "'";
            case DATE, TIME, DATETIME, TIMESTAMP ->
                "'" + Temporals.read(wire, bytes, start).text(wire) + "'";
            case ENUM -> "'" + column.members().get((int) ByteReader.littleEndian(bytes, start, end - start) - 1) + "'";
            case JSON -> "'" + JsonText.document(bytes, start, end) + "'";
            default -> "X'" + HexFormat.of().formatHex(bytes, start, end) + "'";
        };
    }

    private RowsEvent rows(int type, String... typed) {
        List<Row> images = Stream.of(typed).map(this::row).toList();
        int count = table.columns().size();
        ByteSink body = new ByteSink()
                .littleEndian(id, TableMap.ID_LENGTH)
                .littleEndian(RowsEvent.FLAG_STATEMENT_END, 2)
                .littleEndian(2, 2)
                .packed(count);
        images.subList(0, type == EventType.UPDATE_ROWS ? 2 : 1)
                .forEach(image -> image.columns().write(body, 0, count));
        images.forEach(image -> body.bytes(image.bytes(), image.start(), image.end()));
        return RowsEvent.parse(event(type, body));
    }

    private List<ColumnDefinition> columns() {
        return table.columns().stream().map(SourceTable.Column::definition).toList();
    }

    private ByteSink signedness() {
        List<ColumnDefinition> numbers = columns().stream()
                .filter(column -> column.wire().type().isInteger()
                        || column.wire().type().isReal()
                        || Set.of(ColumnType.DECIMAL, ColumnType.YEAR)
                                .contains(column.wire().type()))
                .toList();
        BitSet bits = new BitSet();
        // The first column has the highest bit of its byte.
        IntStream.range(0, numbers.size())
                .forEach(i -> bits.set(i ^ 7, numbers.get(i).unsigned()));
        return new ByteSink().bytes(Arrays.copyOf(bits.toByteArray(), (numbers.size() + 7) / 8));
    }

    private ByteSink each(Predicate<ColumnType> listed, BiConsumer<ColumnDefinition, ByteSink> writer) {
        ByteSink out = new ByteSink();
        columns().stream()
                .filter(column -> listed.test(column.wire().type()))
                .forEach(column -> writer.accept(column, out));
        return out;
    }

    private static void members(ColumnDefinition column, ByteSink out) {
        out.packed(column.members().size());
        column.members().forEach(member -> text(member, out));
    }

    private static void text(String text, ByteSink out) {
        out.packed(text.getBytes(UTF_8).length).text(text);
    }

    private static void field(ByteSink body, int type, ByteSink value) {
        if (value.size() > 0) {
            body.u8(type).packed(value.size()).bytes(value.toArray());
        }
    }
}
