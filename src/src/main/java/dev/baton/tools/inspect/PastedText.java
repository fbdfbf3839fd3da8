package dev.baton.tools.inspect;

import dev.baton.applier.error.StopException;
import java.io.IOException;
import java.io.Reader;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/**
 * Finds the base64 in text: in mysqlbinlog's whole output, in BINLOG statements that have been through a mail, a ticket
 * or a client's prompt, and in bare lines.
 */
final class PastedText {
    private static final int MAX_LINE = 64 << 20;
    private static final String QUOTE = "['\"`‘’“”]";
    private static final String BASE64 = "[A-Za-z0-9+/=]";

    /** Indentation, the marks of a quoted mail, and the prompts of mysql. */
    private static final Pattern MARGIN = Pattern.compile("(?:[\\h\uFEFF>|]|mysql>|['-]>)*+");

    /** Blanks, and line breaks as a JSON string or mysql's batch mode spells them. */
    private static final Pattern FILLER = Pattern.compile("[\\h\u200B]|\\\\[nr]");

    private static final Pattern OPENING =
            Pattern.compile("(?i)(?:BINLOG|@binlog_fragment_\\d=|^)" + QUOTE + "(?=$|" + BASE64 + "{24})");
    private static final Pattern DATA = Pattern.compile(BASE64 + "*+");
    private static final Pattern CLOSING = Pattern.compile(QUOTE + "|/\\*|;");

    /** One word of at least an event's header, so no prose. */
    private static final Pattern BARE_START = Pattern.compile(BASE64 + "{26,}+(?:$|\\h|\\\\|;|" + QUOTE + ")");

    private final String name;
    private final PastedEvents events;
    private long lineNumber;
    private boolean quoted;
    private boolean sawStatement;
    private boolean afterKeyword;

    PastedText(String name, PastedEvents events) {
        this.name = name;
        this.events = events;
    }

    void read(Reader text) throws IOException {
        StringBuilder line = new StringBuilder();
        char[] buffer = new char[64 << 10];
        char last = 0;
        for (int count = text.read(buffer); count >= 0; count = text.read(buffer)) {
            for (int i = 0; i < count; last = buffer[i++]) {
                if (buffer[i] == '\r' || (buffer[i] == '\n' && last != '\r')) {
                    accept(line);
                } else if (buffer[i] != '\n' && line.length() < MAX_LINE && (line.isEmpty() || line.charAt(0) != '#')) {
                    line.append(buffer[i]);
                }
            }
        }
        accept(line);
        events.finish();
    }

    private void accept(StringBuilder raw) throws IOException {
        lineNumber++;
        String line = MARGIN.matcher(raw).replaceFirst("");
        boolean tooLong = raw.length() >= MAX_LINE;
        raw.setLength(0);
        if (line.startsWith("#") || line.startsWith("```") || line.startsWith("--")) {
            quoted = false;
            return;
        }
        String dense = FILLER.matcher(line).replaceAll("");
        boolean bare = !quoted && !sawStatement && BARE_START.matcher(line).lookingAt();
        int at = quoted || bare || events.isInsideEvent() ? data(dense, 0, tooLong) : 0;
        Matcher opening = OPENING.matcher(dense);
        while (!quoted && at < dense.length() && opening.find(at)) {
            at = opening.end();
            // A quote alone on a line is the end of something, unless the keyword came just before.
            if (opening.end() > 1 || afterKeyword || (!sawStatement && at < dense.length())) {
                quoted = true;
                sawStatement = true;
                at = data(dense, at, tooLong);
            }
        }
        afterKeyword = dense.isEmpty() ? afterKeyword : dense.equalsIgnoreCase("BINLOG");
    }

    /** Passes the base64 on, and returns where the line goes on behind it and its closing quote. */
    private int data(String line, int start, boolean tooLong) throws IOException {
        Matcher data = DATA.matcher(line).region(start, line.length());
        int end = data.lookingAt() ? data.end() : start;
        boolean closes = CLOSING.matcher(line).region(end, line.length()).lookingAt();
        if (!quoted && !closes && end < line.length() && sawStatement) {
            // What stands between the two fragments of a very long statement.
            return start;
        }
        if (tooLong || (end < line.length() && !closes)) {
            throw new StopException(
                    "Line " + lineNumber + " of " + name
                            + (tooLong
                                    ? " is longer than 64 MiB."
                                    : " has '" + line.charAt(end) + "' in the middle of base64 text."),
                    "Paste the block whole, as mysqlbinlog printed it.");
        }
        events.accept(line.substring(start, end), lineNumber);
        quoted &= !closes;
        return closes ? end + 1 : end;
    }
}
