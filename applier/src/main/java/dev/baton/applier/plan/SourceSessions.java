package dev.baton.applier.plan;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.baton.filters.TableName;
import java.net.URLDecoder;
import java.net.URLEncoder;
import java.util.HashSet;
import java.util.Set;
import java.util.StringJoiner;

/**
 * What the log has told about the source's connections that outlives a transaction.
 *
 * @param claims those connections that another baton has announced as its own
 */
public record SourceSessions(Set<TemporaryTable> temporaryTables, Set<Claim> claims) {
    public static final SourceSessions NONE = new SourceSessions(Set.of(), Set.of());

    private static final String TEMPORARY = "temporary";
    private static final String CLAIM = "claim";

    /** A temporary table that is open for a source thread, by its name on the target. */
    public record TemporaryTable(long thread, TableName name) {}

    /** What the thread logs next is that channel's copy of a change from the origin. */
    public record Claim(long thread, String channel, String origin) {}

    public static SourceSessions parse(String text) {
        Set<TemporaryTable> tables = new HashSet<>();
        Set<Claim> claims = new HashSet<>();
        text.lines().map(line -> line.split(" ", -1)).forEach(fields -> {
            long thread = Long.parseLong(fields[1]);
            String first = URLDecoder.decode(fields[2], UTF_8);
            String second = URLDecoder.decode(fields[3], UTF_8);
            if (fields[0].equals(TEMPORARY)) {
                tables.add(new TemporaryTable(thread, new TableName(first, second)));
            } else {
                claims.add(new Claim(thread, first, second));
            }
        });
        return new SourceSessions(Set.copyOf(tables), Set.copyOf(claims));
    }

    public String encode() {
        StringJoiner lines = new StringJoiner("\n");
        temporaryTables.forEach(
                table -> lines.add(line(TEMPORARY, table.thread, table.name.database(), table.name.table())));
        claims.forEach(claim -> lines.add(line(CLAIM, claim.thread, claim.channel, claim.origin)));
        return lines.toString();
    }

    private static String line(String kind, long thread, String first, String second) {
        return kind + " " + thread + " " + URLEncoder.encode(first, UTF_8) + " " + URLEncoder.encode(second, UTF_8);
    }
}
