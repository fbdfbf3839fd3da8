package dev.baton.it.history;

import static java.util.Objects.requireNonNull;
import static org.assertj.core.api.Assertions.assertThat;

import dev.baton.applier.binlog.ColumnType;
import dev.baton.applier.binlog.Event;
import dev.baton.applier.binlog.EventLog;
import dev.baton.applier.binlog.EventType;
import dev.baton.applier.binlog.FormatDescription;
import dev.baton.applier.binlog.QueryEvent;
import dev.baton.applier.binlog.SourceColumn;
import dev.baton.applier.binlog.TableMap;
import dev.baton.applier.binlog.files.LogFiles;
import dev.baton.applier.plan.statements.StatementContext;
import dev.baton.applier.schema.source.SchemaChange;
import dev.baton.applier.schema.source.SourceSchema;
import dev.baton.applier.schema.source.SourceSchemaReader;
import dev.baton.applier.schema.source.SourceTable;
import dev.baton.applier.schema.source.TableState;
import dev.baton.applier.schema.types.BuiltInCharsets;
import dev.baton.filters.TableName;
import dev.baton.it.harness.Baton;
import dev.baton.it.harness.Seeds;
import dev.baton.it.harness.Server;
import dev.baton.it.harness.Session;
import dev.baton.it.harness.SqlFailure;
import dev.baton.it.harness.Topology;
import java.io.IOException;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.LongStream;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

/** Follows random DDL through a real log. After each statement the model must equal the catalog and fit the table maps. */
class SourceSchemaIT {
    private static final int STATEMENTS = Integer.getInteger("baton.statements", 300);

    /** The reasons for which the model gives up on DDL that the generator writes. */
    private static final String KNOWN_LIMITS =
            ".*(converts the members|both converts|another database|another default_collation|know CONVERT|two character sets|is not text in|depends on the ALTER).*";

    private record Step(String sql, CatalogFacts facts, SourceSchema read) {}

    private final Topology servers = Topology.fresh();
    private final Server source = servers.source();
    private final Set<String> faults = new LinkedHashSet<>();
    private int maps;
    private int unknown;

    static LongStream seeds() {
        return Seeds.range("1");
    }

    @ParameterizedTest
    @MethodSource("seeds")
    void equalsTheCatalogAfterEveryStatement(long seed) throws SQLException, IOException {
        source.logRowMetadata("FULL");
        source.run("CREATE DATABASE d1; CREATE DATABASE marks; CREATE TABLE marks.step (id INT)");
        List<Step> steps = run(new RandomDdl(seed));
        Path relay = servers.newFolder();
        Baton.fetchAll(source, relay);

        int compared = follow(new LogFiles(List.of(relay.resolve("default/relay.000001"))), steps);

        System.out.printf(
                "seed %d: %d statements, %d table maps, %d left a table unknown%n", seed, compared, maps, unknown);
        assertThat(faults.stream().limit(12)).as("%d faults", faults.size()).isEmpty();
        assertThat(compared).isEqualTo(STATEMENTS);
        assertThat(maps).isGreaterThan(STATEMENTS);
        assertThat(unknown).isLessThan(STATEMENTS / 20);
    }

    private List<Step> run(RandomDdl random) throws SQLException {
        List<Step> steps = new ArrayList<>();
        String url = "jdbc:mysql://%s:%d/?allowMultiQueries=true".formatted(source.host(), source.port());
        try (Session ddl = source.session();
                Session rows = source.session();
                Connection catalog = DriverManager.getConnection(url, "root", "")) {
            SourceSchemaReader reader = new SourceSchemaReader(catalog);
            ddl.execute("USE d1");
            rows.execute("SET sql_mode = '', foreign_key_checks = 0");
            CatalogFacts facts = new CatalogFacts(rows);
            while (steps.size() < STATEMENTS) {
                String settings = random.settings(source.isAtLeast("8.0"), source.isAtLeast("8.4"));
                String sql = random.next(facts);
                ddl.execute(settings);
                if (succeeds(ddl, sql)) {
                    facts = new CatalogFacts(rows);
                    steps.add(new Step(settings + ";\n" + sql, facts, reader.read(facts.lines::containsKey)));
                    rows.execute("BEGIN", "INSERT INTO marks.step VALUES (1)");
                    for (String table : facts.columnNames.keySet()) {
                        if (succeeds(rows, "INSERT INTO " + table + " VALUES ()")) {
                            rows.execute("DELETE FROM " + table);
                        }
                    }
                    rows.execute("COMMIT");
                }
            }
        }
        return steps;
    }

    private static boolean succeeds(Session session, String sql) {
        try {
            session.execute(sql);
            return true;
        } catch (SqlFailure refused) {
            if (refused.errorNumber() == 0) {
                throw refused;
            }
            return false;
        }
    }

    private int follow(LogFiles log, List<Step> steps) throws IOException {
        SourceSchema schema = new SourceSchema(true, false);
        int version = FormatDescription.parseVersion(source.value("SELECT VERSION()"));
        Map<TableName, String> before = Map.of();
        int done = 0;
        try (EventLog.Cursor cursor = log.open(log.start())) {
            for (Event event = cursor.poll(); event != null; event = cursor.poll()) {
                if (event.type() == EventType.QUERY) {
                    schema.apply(SchemaChange.of(StatementContext.logged(QueryEvent.parse(event), version), schema));
                } else if (event.type() == EventType.TABLE_MAP) {
                    TableMap map = TableMap.parse(event);
                    if (map.name().database().equals("marks")) {
                        compare(schema, steps.get(done++), before);
                        before = schema.tables().stream().collect(Collectors.toMap(name -> name, schema::text));
                    } else if (schema.table(map.name()) instanceof SourceTable table && !isGarbled(table)) {
                        maps++;
                        expect(table.mismatch(map), null, "the map of " + table.toText());
                        if (map.hasNames() && table.mismatch(map) == null) {
                            expect(
                                    show(TableMap.parse(
                                            table.complete(as57Logs(map)).replace(event))),
                                    show(map),
                                    "the completed map of " + table.toText());
                        }
                    }
                }
            }
        }
        return done;
    }

    private static TableMap as57Logs(TableMap map) {
        return new TableMap(
                map.name(),
                map.hasGeneratedKey(),
                map.columns().stream()
                        .map(column -> new SourceColumn(
                                column.wire(), column.nullable(), null, null, null, null, null, column.dimensions()))
                        .toList());
    }

    /** A YEAR's sign means nothing, and members count by their text. */
    private static List<String> show(TableMap map) {
        return map.columns().stream()
                .map(column -> column.name() + " " + column.wire() + " " + column.geometryKind() + " "
                        + (column.wire().type() == ColumnType.YEAR ? "" : column.unsigned()) + " "
                        + (column.members() == null
                                ? column.collationId()
                                : column.members().stream()
                                        .map(member -> BuiltInCharsets.INSTANCE.decode(
                                                requireNonNull(column.collationId()), member, 0, member.length))
                                        .toList()))
                .toList();
    }

    private void compare(SourceSchema schema, Step step, Map<TableName, String> before) {
        Set<TableName> names = new HashSet<>(schema.tables());
        names.removeIf(name -> name.database().equals("marks"));
        expect(names, step.facts.lines.keySet(), step.sql);
        for (TableName name : step.facts.lines.keySet()) {
            TableState state = schema.table(name);
            TableState read = requireNonNull(step.read.table(name));
            String where = step.sql + "\non " + name + " " + before.getOrDefault(name, "");
            int known = faults.size();
            if (state instanceof SourceTable table) {
                Set<String> lines = CatalogFacts.linesOf(table);
                expect(only(lines, step.facts.lines.get(name)), only(step.facts.lines.get(name), lines), where);
                expect(TableState.fromText(table.toText()), table, where);
                if (faults.size() == known) {
                    expect(table.toText().replace(") GENERATED", ")"), read.toText(), where);
                }
            } else if (state != null && state.toText().matches(KNOWN_LIMITS)) {
                unknown++;
            } else {
                expect(state, "a definition", where);
            }
            if (faults.size() > known || !(state instanceof SourceTable)) {
                schema.put(name, read);
            }
        }
    }

    /** After CONVERT TO has made a member's bytes invalid, the catalog shows it as empty. */
    private static boolean isGarbled(SourceTable table) {
        return table.columns().stream()
                .anyMatch(column -> column.type().members().contains(""));
    }

    private static List<String> only(Set<String> these, Set<String> others) {
        return these.stream().filter(line -> !others.contains(line)).toList();
    }

    private void expect(Object model, Object server, String where) {
        if (!Objects.equals(model, server)) {
            faults.add("\n\n" + where + "\nmodel:  " + model + "\nserver: " + server);
        }
    }
}
