package dev.baton.tools.inspect;

import dev.baton.applier.binlog.Cells;
import dev.baton.applier.binlog.Row;
import dev.baton.applier.binlog.RowLayout;
import dev.baton.applier.binlog.SourceColumn;
import dev.baton.applier.binlog.TableMap;
import dev.baton.applier.schema.text.CellText;
import dev.baton.applier.schema.text.CellValue;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;

/** A mapped table, prepared for showing its rows. */
final class TableView {
    final TableMap map;
    final RowLayout layout;

    private final Cells cells;
    private final List<CellText> texts;
    private final List<String> labels = new ArrayList<>();

    TableView(TableMap map) {
        this.map = map;
        layout = map.layout();
        cells = new Cells(layout);
        texts = map.columns().stream().map(CellText::new).toList();
        for (SourceColumn column : map.columns()) {
            labels.add(Objects.requireNonNullElse(column.name(), "@" + (labels.size() + 1)));
        }
    }

    /** The columns that the image has, by name where that is logged and else by number. */
    Map<String, CellValue> values(Row image) {
        Map<String, CellValue> values = new LinkedHashMap<>();
        cells.load(image);
        for (int rank = 0; rank < image.columns().size(); rank++) {
            int column = image.columns().get(rank);
            values.put(labels.get(column), texts.get(column).read(cells, column));
        }
        return values;
    }
}
