package dev.baton.applier.plan.statements;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.baton.applier.binlog.ByteSink;
import dev.baton.applier.binlog.Event;
import dev.baton.applier.binlog.EventType;
import dev.baton.applier.binlog.FormatDescription;
import dev.baton.applier.binlog.QueryEvent;
import dev.baton.applier.plan.rules.RowAndColumnRules;
import dev.baton.applier.plan.rules.TableFilter;
import dev.baton.applier.plan.types.Semantics;
import dev.baton.filters.Filter;
import dev.baton.filters.FilterRules;
import dev.baton.filters.TableName;
import java.util.ArrayList;
import java.util.EnumMap;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Set;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/** A source session and a target whose database {@code shop} holds a few objects. */
final class Scene implements TargetObjects {
    static final int GBK = 28;
    static final int SJIS = 13;
    static final int LATIN1 = 8;

    final ByteSink status = new ByteSink();
    Semantics semantics = Semantics.SAFE;
    boolean accounts;
    String database = "shop";
    int sourceVersion = 90700;
    int errorNumber;
    Set<TableName> temporaryTables = Set.of();
    QueryEvent.@Nullable Load load;
    RowAndColumnRules rowAndColumnRules = RowAndColumnRules.NONE;
    SourceTables source = SourceTables.UNKNOWN;
    StatementPlanner.Origin origin = StatementPlanner.Origin.LOG;

    /** The target's tables with their SHOW CREATE TABLE. If there are any, it lacks all others. */
    final Map<TableName, String> definitions = new HashMap<>();

    private final Map<FilterRules.Kind, List<String>> rules = new EnumMap<>(FilterRules.Kind.class);

    /** @param options such as {@code do-db=shop}, separated by spaces */
    Scene(String options) {
        for (String option : options.split(" ", -1)) {
            String[] sides = option.split("=", 2);
            if (sides.length == 2) {
                var kind = FilterRules.Kind.valueOf(
                        sides[0].toUpperCase(Locale.ROOT).replace('-', '_'));
                rules.computeIfAbsent(kind, k -> new ArrayList<>()).add(sides[1]);
            }
        }
    }

    static Event event(int type, byte[] body) {
        ByteSink out =
                new ByteSink().littleEndian(1_700_000_000, 4).u8(type).zeros(14).bytes(body);
        return new Event(out.toArray(), new FormatDescription(90700, 0, false, 42, false), "log", 4);
    }

    Scene clientCollation(int id) {
        status.u8(4).littleEndian(id, 2).littleEndian(id, 2).littleEndian(255, 2);
        return this;
    }

    Scene sqlMode(long mode) {
        status.u8(1).littleEndian(mode, 8);
        return this;
    }

    Scene invokedByAnn() {
        status.u8(11).u8(3).text("dba").u8(1).text("%");
        return this;
    }

    StatementPlan plan(byte[] sql) {
        Event event = event(EventType.QUERY, new byte[0]);
        QueryEvent query = new QueryEvent(event, 1, errorNumber, status.toArray(), database, sql, load);
        TableFilter filter =
                new TableFilter(new Filter(new FilterRules(rules), false), semantics, accounts, rowAndColumnRules);
        return new StatementPlanner(filter, semantics, this, source)
                .plan(query, sourceVersion, temporaryTables, "it's", origin);
    }

    StatementPlan.Run run(String sql) {
        return (StatementPlan.Run) plan(sql.getBytes(UTF_8));
    }

    /** The SQL to run with its spacing tidied, {@code same} if it is untouched, or {@code skip}. */
    String outcome(String sql) {
        if (!(plan(sql.getBytes(UTF_8)) instanceof StatementPlan.Run run)) {
            return "skip";
        }
        String text = run.sql().stream().map(bytes -> new String(bytes, UTF_8)).collect(Collectors.joining("; "));
        return text.equals(sql)
                ? "same"
                : text.replaceAll(" +", " ").replaceAll(" ([,;)])", "$1").strip();
    }

    @Override
    public @Nullable TableName tableOfTrigger(TableName trigger) {
        return trigger.table().equals("on_orders") ? new TableName(trigger.database(), "orders") : null;
    }

    @Override
    public List<TargetObject> objectsOf(String name) {
        return name.equals("shop")
                ? List.of(
                        new TargetObject(TargetObject.Type.TABLE, "orders"),
                        new TargetObject(TargetObject.Type.TABLE, "log"),
                        new TargetObject(TargetObject.Type.PROCEDURE, "p"))
                : List.of();
    }

    @Override
    public @Nullable String definitionOf(TableName table) {
        return definitions.get(table);
    }

    @Override
    public boolean lacks(TableName table) {
        return !definitions.isEmpty() && !definitions.containsKey(table);
    }

    @Override
    public String charsetOf(int collationId) {
        return Map.of(GBK, "gbk", SJIS, "sjis", LATIN1, "latin1").getOrDefault(collationId, "utf8mb4");
    }

    @Override
    public int version() {
        return 90704;
    }
}
