package dev.baton.lab;

import dev.baton.applier.mysql.ServerAddress;
import dev.baton.applier.mysql.Sql;
import dev.baton.filters.TableName;
import dev.baton.lab.sandbox.Installation;
import dev.baton.lab.sandbox.Sandbox;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.SQLException;
import java.util.List;
import java.util.stream.Stream;

/** Two new servers for each trial, so that none inherits another's data or warm caches. */
final class ThrowawayServers implements LabServers {
    private static final String SCHEMA = "lab";
    private static final List<String> COMMON =
            List.of("--performance-schema=0", "--max-allowed-packet=1G", "--local-infile=1", "--skip-replica-start");

    private final Sandbox source;
    private final Sandbox target;
    private final Path scratch;

    private ThrowawayServers(Sandbox source, Sandbox target) throws IOException {
        this.source = source;
        this.target = target;
        // The sandbox deletes its folder however this process ends.
        scratch = Files.createDirectory(target.dataDirectory().resolveSibling("lab"));
    }

    static ThrowawayServers start(boolean durable, List<String> targetOptions) throws IOException {
        Installation mysql = Installation.find();
        Sandbox source = Sandbox.start(mysql, options(false, List.of()));
        try {
            return new ThrowawayServers(source, Sandbox.start(mysql, options(durable, targetOptions)));
        } catch (IOException | RuntimeException e) {
            source.close();
            throw e;
        }
    }

    private static List<String> options(boolean durable, List<String> own) {
        return Stream.of(durable ? List.<String>of() : Sandbox.FAST, COMMON, own)
                .flatMap(List::stream)
                .toList();
    }

    @Override
    public ServerAddress source() {
        return address(source);
    }

    @Override
    public ServerAddress target() {
        return address(target);
    }

    private static ServerAddress address(Sandbox server) {
        return new ServerAddress(Sandbox.HOST, server.port(), "root", "");
    }

    @Override
    public Path scratch() {
        return scratch;
    }

    @Override
    public String channel() {
        return "default";
    }

    @Override
    public List<String> runOptions() {
        return List.of("--source=" + source.url(), "--target=" + target.url());
    }

    @Override
    public String createTable(String name, String columns) throws SQLException {
        String table = Sql.name(new TableName(SCHEMA, name));
        for (ServerAddress server : List.of(source(), target())) {
            LabServers.execute(server, "CREATE DATABASE " + SCHEMA, "CREATE TABLE " + table + " (" + columns + ")");
        }
        return table;
    }

    Installation installation() {
        return source.installation();
    }

    SqlClient sourceClient() throws IOException {
        return new SqlClient(source, scratch);
    }

    void runEverywhere(Path script) throws IOException, InterruptedException {
        for (Sandbox server : List.of(source, target)) {
            try (SqlClient client = new SqlClient(server, scratch)) {
                client.run(
                        input -> Files.copy(script, input),
                        script + " cannot be run",
                        "Correct it. It runs on an empty server, so it must create its databases.");
            }
        }
    }

    @Override
    public void close() {
        try (source) {
            target.close();
        }
    }
}
