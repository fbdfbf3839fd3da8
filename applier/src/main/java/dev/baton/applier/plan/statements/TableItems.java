package dev.baton.applier.plan.statements;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.baton.applier.binlog.ByteSink;
import dev.baton.applier.binlog.QueryEvent;
import dev.baton.applier.schema.sql.Cursor;
import dev.baton.applier.schema.sql.SqlText;
import dev.baton.applier.schema.sql.Token;
import dev.baton.filters.TableName;
import java.util.ArrayList;
import java.util.Collection;
import java.util.List;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** The columns, keys and constraints in the text of SHOW CREATE TABLE, of which some can be left out. */
public final class TableItems {
    /**
     * One entry of the list.
     *
     * @param keyword its first word, such as KEY or PRIMARY; empty for a column
     * @param name of the column, key or constraint
     * @param columns the table's own that it is built on
     * @param parent the table that it refers to, if it is a foreign key
     */
    public record Item(
            String keyword,
            String name,
            Set<String> columns,
            @Nullable TableName parent,
            String sql,
            int start) {}

    private final byte[] sql;
    private final String database;
    private final SqlText text;
    private final List<Item> items = new ArrayList<>();
    private final int end;

    /** @param query with every name in quotes */
    public TableItems(QueryEvent query, TargetObjects target) {
        sql = query.sql();
        database = query.database();
        text = new SqlText(sql, new SessionStatus(query, target.version()).dialect(target));
        Cursor in = text.cursor();
        in.skipTo(Set.of("("));
        while (in.accept("(") || in.accept(",")) {
            items.add(item(in));
        }
        end = in.current().start();
    }

    private Item item(Cursor in) {
        Token first = in.current();
        List<String> names = new ArrayList<>();
        TableName parent = null;
        for (int depth = 0; !in.atEnd() && (depth > 0 || !(in.at(",") || in.at(")"))); ) {
            Token token = in.take();
            depth += token.is("(") ? 1 : token.is(")") ? -1 : 0;
            if (token.is("REFERENCES")) {
                parent = in.name().in(database);
            } else if (token.type() == Token.Type.QUOTED_NAME && parent == null) {
                names.add(in.nameOf(token));
            }
        }
        String name = first.is("PRIMARY") || names.isEmpty() ? "" : names.remove(0);
        String whole = new String(sql, first.start(), in.current().start() - first.start(), UTF_8);
        return new Item(first.key(), name, Set.copyOf(names), parent, whole.strip(), first.start());
    }

    public List<Item> all() {
        return List.copyOf(items);
    }

    /** The statement without these items. One must stay. */
    public byte[] without(Collection<Item> leftOut) {
        ByteSink out = new ByteSink().bytes(sql, 0, items.get(0).start());
        String separator = "";
        for (int i = 0; i < items.size(); i++) {
            if (!leftOut.contains(items.get(i))) {
                int stop = i + 1 < items.size() ? commaBefore(items.get(i + 1).start()) : end;
                out.text(separator).bytes(sql, items.get(i).start(), stop);
                separator = ",\n  ";
            }
        }
        return out.bytes(sql, end, sql.length).toArray();
    }

    private int commaBefore(int start) {
        int at = start;
        while (sql[at] != ',') {
            at--;
        }
        return at;
    }
}
