package dev.baton.applier.plan.statements;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static java.nio.charset.StandardCharsets.UTF_8;

import dev.baton.applier.binlog.ByteSink;
import dev.baton.applier.schema.sql.Dialect;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/**
 * The source writes some DDL itself, whole or in part. It writes UTF-8, but logs it under the client's character set, so
 * MySQL's replica garbles those names.
 */
final class ServerWrittenText {
    private static final int LONGEST_HEAD = 64 << 10;

    /** What comes before a view's query or a routine's parameters. */
    private static final Pattern HEAD = Pattern.compile("(?:CREATE|ALTER) (?:OR REPLACE )?(?:ALGORITHM=\\w+ )?"
            + "DEFINER=\\S+ (?:SQL SECURITY \\w+ VIEW .*? AS |(?:PROCEDURE|FUNCTION) [^(]*)");

    private ServerWrittenText() {}

    /** The statement, with the names of a view or routine in the character set of its body. */
    static byte[] withHeadInClientCharset(byte[] sql, Dialect dialect) {
        if (dialect.charset().startsWith("utf8")) {
            return sql;
        }
        Matcher head = HEAD.matcher(new String(sql, 0, Math.min(sql.length, LONGEST_HEAD), ISO_8859_1));
        return head.lookingAt()
                ? new ByteSink()
                        .bytes(dialect.encode(new String(sql, 0, head.end(), UTF_8)))
                        .bytes(sql, head.end(), sql.length)
                        .toArray()
                : sql;
    }
}
