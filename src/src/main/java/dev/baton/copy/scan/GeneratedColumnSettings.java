package dev.baton.copy.scan;

import dev.baton.applier.mysql.Queries;
import dev.baton.applier.mysql.Sql;
import dev.baton.applier.mysql.target.TargetSession;
import dev.baton.applier.plan.rows.RowRun;
import java.sql.Connection;
import java.sql.SQLException;
import java.util.HashMap;
import java.util.Locale;
import java.util.Map;
import java.util.TreeSet;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/**
 * The settings of a session that the value of a generated column can depend on.
 *
 * @param zone as SQL
 * @param variables the others, each with its value as SQL
 */
public record GeneratedColumnSettings(String zone, Map<String, String> variables) {
    /** Each with the highest number that it takes. */
    private static final Map<String, Integer> VARIABLES =
            Map.of("div_precision_increment", 30, "default_week_format", 7, "lc_time_names", 110);

    private static final int FIRST_OFFSET_MINUTES = -12 * 60;
    private static final int LAST_OFFSET_MINUTES = 14 * 60;
    private static final int OFFSET_STEP_MINUTES = 15;

    public static final GeneratedColumnSettings TARGETS = new GeneratedColumnSettings(RowRun.TARGETS_ZONE, Map.of());

    /** What a new session of that server starts with, in terms that another server knows. */
    public static GeneratedColumnSettings defaultOf(Connection connection) throws SQLException {
        Map<String, String> variables = new HashMap<>();
        for (String name : VARIABLES.keySet()) {
            String value = Queries.string(connection, "SELECT @@global." + name);
            variables.put(name, value.matches("\\d+") ? value : Sql.text(value));
        }
        Map<String, String> zones = Queries.globalVariables(connection, "time_zone", "system_time_zone");
        String zone = Sql.text(zones.getOrDefault("time_zone", "SYSTEM"));
        String usable = zone.equals(Sql.text("SYSTEM"))
                ? "@@system_time_zone = " + Sql.text(zones.getOrDefault("system_time_zone", ""))
                : "CONVERT_TZ(NOW(), '+00:00', " + zone + ") IS NOT NULL";
        String minutes = "SELECT TIMESTAMPDIFF(MINUTE, NOW(), CONVERT_TZ(NOW(), @@time_zone, @@global.time_zone))";
        String offset = offset(Integer.parseInt(Queries.string(connection, minutes)));
        return new GeneratedColumnSettings("IF(%s, %s, %s)".formatted(usable, zone, offset), Map.copyOf(variables));
    }

    private static String offset(int minutes) {
        return String.format(
                Locale.ROOT, "'%s%02d:%02d'", minutes < 0 ? "-" : "+", Math.abs(minutes) / 60, Math.abs(minutes) % 60);
    }

    public GeneratedColumnSettings inZone(String other) {
        return new GeneratedColumnSettings(other, variables);
    }

    /** This in every offset from UTC. */
    public Stream<GeneratedColumnSettings> inEachZone() {
        return IntStream.iterate(
                        FIRST_OFFSET_MINUTES,
                        minutes -> minutes <= LAST_OFFSET_MINUTES,
                        minutes -> minutes + OFFSET_STEP_MINUTES)
                .mapToObj(minutes -> inZone(offset(minutes)));
    }

    /** This with each value of each variable in turn. */
    public Stream<GeneratedColumnSettings> withEachValue() {
        return new TreeSet<>(VARIABLES.keySet())
                .stream()
                        .flatMap(name -> IntStream.rangeClosed(0, VARIABLES.getOrDefault(name, 0))
                                .mapToObj(value -> with(name, value)));
    }

    private GeneratedColumnSettings with(String name, int value) {
        Map<String, String> changed = new HashMap<>(variables);
        changed.put(name, Integer.toString(value));
        return new GeneratedColumnSettings(zone, Map.copyOf(changed));
    }

    /** The zone is left to the writer. */
    public void setVariables(TargetSession session) throws SQLException {
        for (String name : VARIABLES.keySet()) {
            session.set(name, variables.getOrDefault(name, "DEFAULT"));
        }
    }
}
