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
final class ThrowawayServers extends LabServers {
    private static final String SCHEMA = "lab";
    private static final List<String> COMMON =
            List.of("--performance-schema=0", "--max-allowed-packet=1G", "--local-infile=1", "--skip-replica-start");

    private final Sandbox sourceServer;
    private final Sandbox targetServer;

    private ThrowawayServers(Sandbox source, Sandbox target, Path scratch) {
        super(address(source), address(target), scratch, "default");
        sourceServer = source;
        targetServer = target;
    }

    static ThrowawayServers start(boolean durable, List<String> targetOptions) throws IOException {
        Installation mysql = Installation.find();
        Sandbox source = Sandbox.start(mysql, options(false, List.of()));
        try {
            Sandbox target = Sandbox.start(mysql, options(durable, targetOptions));
            // The sandbox deletes its folder however this process ends.
            return new ThrowawayServers(
                    source, target, Files.createDirectory(target.dataDirectory().resolveSibling("lab")));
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

    private static ServerAddress address(Sandbox server) {
        return new ServerAddress(Sandbox.HOST, server.port(), "root", "");
    }

    @Override
    List<String> runOptions() {
        return List.of("--source=" + sourceServer.url(), "--target=" + targetServer.url());
    }

    @Override
    String createTable(String name, String columns) throws SQLException {
        String table = Sql.name(new TableName(SCHEMA, name));
        for (ServerAddress server : List.of(source, target)) {
            LabServers.execute(server, "CREATE DATABASE " + SCHEMA, "CREATE TABLE " + table + " (" + columns + ")");
        }
        return table;
    }

    Installation installation() {
        return sourceServer.installation();
    }

    SqlClient sourceClient() throws IOException {
        return new SqlClient(sourceServer, scratch);
    }

    void runEverywhere(Path script) throws IOException, InterruptedException {
        for (Sandbox server : List.of(sourceServer, targetServer)) {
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
        try (sourceServer) {
            targetServer.close();
        }
    }
}
