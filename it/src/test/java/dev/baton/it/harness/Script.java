package dev.baton.it.harness;

import java.util.ArrayList;
import java.util.List;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/**
 * SQL statements as the mysql client would split them, {@code DELIMITER} included. A backslash in a string always
 * escapes. A line {@code -- @fails 1062} says that the next statement must fail with that error.
 */
public record Script(List<Step> steps) {
    /** @param expectedError 0 if the statement must succeed */
    public record Step(String sql, int expectedError) {}

    private static final String LINE_COMMENT = "(?:--(?=\\s|\\z)|#)[^\\n]*+";
    private static final Pattern BETWEEN_STATEMENTS = Pattern.compile(
            "\\s++|-- @fails (?<error>\\d+)[^\\n]*+|(?i:DELIMITER) +(?<delimiter>\\S+)|" + LINE_COMMENT);
    private static final Pattern OPAQUE = Pattern.compile(
            "'(?:[^'\\\\]++|\\\\.)*+'|\"(?:[^\"\\\\]++|\\\\.)*+\"|`[^`]*+`|/\\*.*?\\*/|" + LINE_COMMENT,
            Pattern.DOTALL);

    public static Script parse(String text) {
        List<Step> steps = new ArrayList<>();
        Matcher gap = BETWEEN_STATEMENTS.matcher(text);
        String delimiter = ";";
        int expectedError = 0;
        int at = 0;
        while (at < text.length()) {
            if (gap.region(at, text.length()).lookingAt()) {
                delimiter = gap.group("delimiter") == null ? delimiter : gap.group("delimiter");
                expectedError = gap.group("error") == null ? expectedError : Integer.parseInt(gap.group("error"));
                at = gap.end();
            } else {
                int end = endOfStatement(text, at, delimiter);
                if (end > at) {
                    steps.add(new Step(text.substring(at, end).strip(), expectedError));
                    expectedError = 0;
                }
                at = end + delimiter.length();
            }
        }
        return new Script(List.copyOf(steps));
    }

    private static int endOfStatement(String text, int start, String delimiter) {
        Matcher opaque = OPAQUE.matcher(text);
        int at = start;
        while (at < text.length() && !text.startsWith(delimiter, at)) {
            at = opaque.region(at, text.length()).lookingAt() ? opaque.end() : at + 1;
        }
        return at;
    }

    public void runOn(Session session) {
        for (Step step : steps) {
            try {
                session.execute(step.sql());
            } catch (SqlFailure failure) {
                if (step.expectedError() == 0 || failure.errorNumber() != step.expectedError()) {
                    throw failure;
                }
                continue;
            }
            if (step.expectedError() != 0) {
                throw new AssertionError("Expected error " + step.expectedError() + " from: " + step.sql());
            }
        }
    }
}
