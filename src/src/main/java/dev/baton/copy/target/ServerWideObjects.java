package dev.baton.copy.target;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static java.nio.charset.StandardCharsets.UTF_8;

import dev.baton.applier.error.StopException;
import dev.baton.applier.mysql.Queries;
import dev.baton.applier.mysql.Sql;
import dev.baton.applier.mysql.target.Grants;
import dev.baton.applier.mysql.target.Target;
import dev.baton.applier.schema.sql.Dialect;
import dev.baton.copy.scan.LiveSource;
import dev.baton.filters.TableName;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.function.Consumer;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/** The general tablespaces and spatial reference systems that the source has and the target lacks. */
final class ServerWideObjects {
    private static final Pattern TABLESPACE =
            Pattern.compile("\n\\) /\\*!50100 TABLESPACE (`(?!innodb_)(?:[^`]++|``)++`) \\*/");
    private static final Pattern OF_PARTITION = Pattern.compile(" TABLESPACE = (`(?!innodb_)(?:[^`]++|``)++`)");
    private static final Pattern BLOCK_SIZE =
            Pattern.compile("ROW_FORMAT=COMPRESSED(?: KEY_BLOCK_SIZE=(\\d+))?|KEY_BLOCK_SIZE=(\\d+)");
    private static final Pattern SRID = Pattern.compile("/\\*!80003 SRID (\\d+) \\*/");
    private static final String SYSTEMS = """
        SELECT SRS_ID, SRS_NAME, DEFINITION, ORGANIZATION, ORGANIZATION_COORDSYS_ID, DESCRIPTION
        FROM information_schema.ST_SPATIAL_REFERENCE_SYSTEMS WHERE NOT ORGANIZATION <=> 'EPSG' OR SRS_ID NOT IN (%s)""";
    private static final String SAME_ID =
            "SELECT DEFINITION FROM information_schema.ST_SPATIAL_REFERENCE_SYSTEMS WHERE SRS_ID = ?";
    private static final String SAME_NAME = """
        SELECT SRS_ID FROM information_schema.ST_SPATIAL_REFERENCE_SYSTEMS
        WHERE SRS_NAME = ? OR ORGANIZATION = ? AND ORGANIZATION_COORDSYS_ID = ?""";
    private static final String TABLESPACES = """
        SELECT NAME, IF(ZIP_PAGE_SIZE, ZIP_PAGE_SIZE, PAGE_SIZE) FROM information_schema.INNODB_TABLESPACES
        WHERE SPACE_TYPE = 'General' AND NAME <> 'mysql'""";

    private final Target target;
    private final Grants grants;
    private final Consumer<String> onOmission;
    private final Map<String, SchemaObject> tablespaces = new LinkedHashMap<>();
    private final List<SchemaObject> systems = new ArrayList<>();

    /** Why the target cannot have a spatial reference system as the source has it, by its id. */
    private final Map<String, String> unusable = new HashMap<>();

    ServerWideObjects(Target target, Consumer<String> onOmission) throws SQLException {
        this.target = target;
        this.onOmission = onOmission;
        grants = new Grants(target);
    }

    /** @param all whether the log would bring a CREATE TABLESPACE, so that those without a table are wanted too */
    void read(LiveSource source, boolean all) throws SQLException {
        if (source.version() < 80000) {
            return;
        }
        String ids = String.join(
                ",",
                Queries.strings(target.pool(), "SELECT SRS_ID FROM information_schema.ST_SPATIAL_REFERENCE_SYSTEMS"));
        for (List<String> system : rows(source, SYSTEMS.formatted(ids))) {
            addSystem(system);
        }
        if (all && grants.hasAny("CREATE TABLESPACE") && source.grants().hasAny("PROCESS")) {
            rows(source, TABLESPACES).forEach(row -> addTablespace(row.get(0), " FILE_BLOCK_SIZE = " + row.get(1)));
        }
    }

    private static List<List<String>> rows(LiveSource source, String sql) {
        return source.ask("Listing what there is to copy", connection -> Queries.records(connection, sql)).stream()
                .map(row -> List.copyOf(row.values()))
                .toList();
    }

    private void addSystem(List<String> row) throws SQLException {
        String id = row.get(0);
        List<String> there = Queries.strings(target.pool(), SAME_ID, id);
        if (!there.isEmpty()) {
            if (!there.contains(row.get(2))) {
                leaveOutSystem(id, "the target defines it in another way");
            }
        } else if (!grants.hasAny("SUPER", "CREATE_SPATIAL_REFERENCE_SYSTEM")) {
            leaveOutSystem(id, "the target's account lacks CREATE_SPATIAL_REFERENCE_SYSTEM");
        } else if (!Queries.strings(target.pool(), SAME_NAME, row.get(1), row.get(3), row.get(4))
                .isEmpty()) {
            // Later versions give the names of some built-in systems to new ids.
            leaveOutSystem(id, "another system on the target has its name, or its organization's id");
        } else {
            Dialect sql = Dialect.typed();
            systems.add(object(
                    SchemaObject.Type.SRS,
                    id,
                    "CREATE SPATIAL REFERENCE SYSTEM IF NOT EXISTS " + id + " NAME " + sql.string(row.get(1))
                            + " DEFINITION " + sql.string(row.get(2))
                            + (row.get(3).isEmpty()
                                    ? ""
                                    : " ORGANIZATION " + sql.string(row.get(3)) + " IDENTIFIED BY " + row.get(4))
                            + (row.get(5).isEmpty() ? "" : " DESCRIPTION " + sql.string(row.get(5)))));
        }
    }

    private void leaveOutSystem(String id, String reason) {
        unusable.put(id, reason);
        onOmission.accept("spatial reference system " + id + ": " + reason);
    }

    private void addTablespace(String name, String options) {
        tablespaces.put(
                name, object(SchemaObject.Type.TABLESPACE, name, "CREATE TABLESPACE " + Sql.name(name) + options));
    }

    private static SchemaObject object(SchemaObject.Type type, String name, String sql) {
        return new SchemaObject(type, new TableName("", name), new byte[0], sql.getBytes(UTF_8));
    }

    /** Notes what a table needs, and returns its CREATE TABLE without what it cannot have. */
    byte[] requiredBy(TableName table, byte[] sql) {
        String text = new String(sql, ISO_8859_1);
        for (Matcher srid = SRID.matcher(text); srid.find(); ) {
            if (unusable.containsKey(srid.group(1))) {
                throw new StopException(
                        table + " uses spatial reference system " + srid.group(1) + ", but "
                                + unusable.get(srid.group(1)) + ".",
                        "Create the source's system on the target, or filter the table out.");
            }
        }
        int options = Math.max(0, text.lastIndexOf("\n)"));
        // A 5.7 source may have partitions in general tablespaces, which later versions refuse.
        text = text.substring(0, options)
                + OF_PARTITION.matcher(text.substring(options)).replaceAll("");
        Matcher clause = TABLESPACE.matcher(text);
        if (clause.find()) {
            String name = Sql.unquoteName(new String(clause.group(1).getBytes(ISO_8859_1), UTF_8));
            if (!grants.hasAny("CREATE TABLESPACE") || text.contains("\n/*!50100 PARTITION BY")) {
                onOmission.accept("the place of " + table + " in tablespace " + name
                        + ": that needs CREATE TABLESPACE on the target, and a table without partitions");
                text = clause.replaceFirst("\n)");
            } else {
                addTablespace(name, optionsFor(text.substring(options)));
            }
        }
        return text.getBytes(ISO_8859_1);
    }

    /** A tablespace has the page size and the encryption of its tables. */
    private static String optionsFor(String tableOptions) {
        String own = tableOptions.split(" COMMENT='", 2)[0];
        Matcher size = BLOCK_SIZE.matcher(own);
        String kilobytes =
                !size.find() ? "" : Objects.requireNonNullElse(size.group(1), Objects.toString(size.group(2), "8"));
        return (kilobytes.isEmpty() ? "" : " FILE_BLOCK_SIZE = " + kilobytes + "K")
                + (tableOptions.contains("/*!80016 ENCRYPTION='Y' */") ? " ENCRYPTION = 'Y'" : "");
    }

    List<SchemaObject> toCreate() {
        return Stream.concat(systems.stream(), tablespaces.values().stream()).toList();
    }
}
