package dev.baton.lab;

import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.regex.Pattern;
import org.apache.commons.csv.CSVFormat;
import org.apache.commons.csv.CSVPrinter;

/** Writes the samples as CSV, in which a spreadsheet finds no formula. */
final class Csv {
    private static final Pattern FORMULA = Pattern.compile("\\s*[-=+@\\uFF0D\\uFF1D\\uFF0B\\uFF20]");
    /** A spreadsheet that expects semicolons or tabs would start a new cell there. */
    private static final Pattern CELL_START = Pattern.compile("(^|[;\\t])(?=\"*" + FORMULA + ")");

    private static final String HEADER = "setting,seconds,written,received,applied,backlog,lag_ms,"
            + "written_file,written_offset,received_file,received_offset,applied_file,applied_offset";

    private Csv() {}

    static void write(List<LabResult> results, Appendable out) throws IOException {
        CSVPrinter csv = new CSVPrinter(out, CSVFormat.RFC4180);
        csv.printRecord(List.of(HEADER.split(",")));
        for (LabResult result : results) {
            String name = text(result.variant().name());
            for (Sample sample : result.samples()) {
                List<Sample.Mark> marks = List.of(sample.written(), sample.received(), sample.applied());
                List<Object> cells =
                        new ArrayList<>(List.of(name, String.format(Locale.ROOT, "%.3f", sample.seconds())));
                marks.forEach(mark -> cells.add(mark.transactions()));
                cells.add(sample.backlog());
                cells.add(Math.round(sample.lagSeconds() * 1000));
                marks.forEach(mark -> cells.addAll(List.of(text(mark.file()), mark.offset())));
                csv.printRecord(cells);
            }
        }
        csv.flush();
    }

    /** Quotes do not keep a spreadsheet from computing a cell. An apostrophe does. */
    static String text(String value) {
        return CELL_START.matcher(value).replaceAll("$1'");
    }
}
