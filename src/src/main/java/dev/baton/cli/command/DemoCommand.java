package dev.baton.cli.command;

import dev.baton.applier.mysql.Queries;
import dev.baton.lab.Lab;
import dev.baton.lab.sandbox.Installation;
import dev.baton.lab.sandbox.Sandbox;
import dev.baton.text.ExitStatus;
import java.io.PrintWriter;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.SQLException;
import java.util.List;

/** Replicates a small shop between two throwaway servers, through a filter and a type conversion. */
public record DemoCommand(Lab.Commands commands, PrintWriter out, PrintWriter err) {
    private static final int ORDERS = 1000;
    private static final String ORDER_ROWS = "SELECT id, customer, quantity, total FROM shop.orders ORDER BY id";

    public int run() throws SQLException {
        Installation mysql = Installation.find();
        out.println("Starting a source and a target (MySQL " + mysql.version() + ").");
        try (Sandbox source = Sandbox.start(mysql, Sandbox.FAST);
                Sandbox target = Sandbox.start(mysql, Sandbox.FAST);
                Connection toSource = source.connect();
                Connection toTarget = target.connect()) {
            createSchema(toSource, toTarget);
            String start =
                    "--start=gtids:" + query(toSource, "SELECT @@gtid_executed").get(0);
            runWorkload(toSource);
            // The sandbox deletes its folder however this process ends.
            Path relayDir = target.dataDirectory().resolveSibling("relay");
            String[] command = {
                "run",
                "--source=" + source.url(),
                "--target=" + target.url(),
                "--relay-dir=" + relayDir,
                start,
                "--replicate-ignore-table=shop.sessions",
                "--replica-type-conversions=ALL_NON_LOSSY",
                "--until-caught-up"
            };
            out.println("\n$ baton " + String.join(" \\\n    ", command));
            int status = commands.run(out, err, command);
            return status == ExitStatus.DONE ? compare(toSource, toTarget) : status;
        }
    }

    private void createSchema(Connection source, Connection target) throws SQLException {
        out.println("shop.orders is wider on the target: quantity is INT for TINYINT, customer utf8mb4 for latin1.");
        String orders = "CREATE TABLE shop.orders (id INT PRIMARY KEY, customer VARCHAR(20) CHARSET %s,"
                + " quantity %s, total DECIMAL(8,2))";
        String sessions = "CREATE TABLE shop.sessions (id INT PRIMARY KEY)";
        Queries.execute(source, "CREATE DATABASE shop", orders.formatted("latin1", "TINYINT UNSIGNED"), sessions);
        Queries.execute(target, "CREATE DATABASE shop", orders.formatted("utf8mb4", "INT"), sessions);
    }

    private void runWorkload(Connection source) throws SQLException {
        out.println("Writing " + ORDERS + " orders and sessions to the source, then changing and deleting some.");
        for (int id = 1; id <= ORDERS; id++) {
            Queries.execute(
                    source,
                    "INSERT INTO shop.orders VALUES (%d, 'café %d', %d, %d * 1.25)"
                            .formatted(id, id % 7, 255 - id % 200, id),
                    "INSERT INTO shop.sessions VALUES (" + id + ")");
        }
        Queries.execute(
                source,
                "UPDATE shop.orders SET total = total * 2 WHERE id % 3 = 0",
                "DELETE FROM shop.orders WHERE id % 10 = 0");
    }

    private int compare(Connection source, Connection target) throws SQLException {
        List<String> expected = query(source, ORDER_ROWS);
        List<String> actual = query(target, ORDER_ROWS);
        int sessions = query(target, "SELECT id FROM shop.sessions").size();
        out.println("\nThe first orders on the target (id, customer, quantity, total):");
        actual.stream().limit(3).forEach(row -> out.println("  " + row));
        out.println("shop.orders:   " + expected.size() + " rows on the source, " + actual.size() + " on the target, "
                + (expected.equals(actual) ? "all equal." : "NOT equal."));
        out.println("shop.sessions: "
                + query(source, "SELECT id FROM shop.sessions").size() + " rows on the source, " + sessions
                + " on the target, which filters it out.");
        boolean right = expected.equals(actual) && sessions == 0;
        out.println(right ? "The target is right." : "The target is wrong.");
        return right ? ExitStatus.DONE : ExitStatus.STOPPED;
    }

    private static List<String> query(Connection connection, String sql) throws SQLException {
        return Queries.records(connection, sql).stream()
                .map(row -> String.join(", ", row.values()))
                .toList();
    }
}
