package dev.baton.it.bench;

import dev.baton.io.Folders;
import dev.baton.it.harness.Server;
import dev.baton.lab.sandbox.Cache;
import dev.baton.lab.sandbox.Installation;
import dev.baton.lab.sandbox.Sandbox;
import java.io.IOException;
import java.io.Reader;
import java.io.UncheckedIOException;
import java.io.Writer;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Properties;
import java.util.function.Consumer;

/** A load that has run once and is kept on disk: the data before it, its log, and the checksums before and after. */
record Recording(Path folder) {
    private static final String RESET_LOG = "RESET BINARY LOGS AND GTIDS";

    static Recording of(Load load, Path work) {
        String name = load.name() + "-mysql-" + Installation.find().version();
        return new Recording(new Cache(work).folder(name, folder -> new Recording(folder).record(load)));
    }

    /** A source that is not durable, since only the target's speed is measured. */
    static Sandbox startSource(Path data) {
        return Sandbox.start(Installation.find(), sourceOptions(), data);
    }

    private static List<String> sourceOptions() {
        List<String> options = new ArrayList<>(Sandbox.FAST);
        options.addAll(List.of("--innodb-buffer-pool-size=2G", "--innodb-flush-log-at-trx-commit=0"));
        return options;
    }

    /** A data directory with no tables, whose binary log holds just the load. */
    Path log() {
        return folder.resolve("log");
    }

    /** The data directory that a target starts from. */
    Path start(Workload.Twist twist) {
        if (twist != Workload.Twist.CONVERTED) {
            return folder.resolve("start");
        }
        return startWith("converted", Recording::widenColumns);
    }

    /** That data directory after a change, which is made once and kept under this name. */
    Path startWith(String name, Consumer<Server> change) {
        return new Cache(folder)
                .folder(name, into -> {
                    try (Sandbox sandbox = startSource(start(Workload.Twist.NONE));
                            Server server = Server.of(sandbox)) {
                        change.accept(server);
                        snapshot(sandbox, server, into.resolve("start"));
                    }
                })
                .resolve("start");
    }

    List<Path> logFiles() throws IOException {
        return Folders.list(log(), "binlog.[0-9]*").stream().sorted().toList();
    }

    long logBytes() {
        return bytes(log(), "binlog.[0-9]*");
    }

    /** The size of the tables and their indexes before the load. */
    long dataBytes() {
        return bytes(start(Workload.Twist.NONE).resolve(Load.DATABASE), "*.ibd");
    }

    private static long bytes(Path folder, String glob) {
        try {
            long bytes = 0;
            for (Path file : Folders.list(folder, glob)) {
                bytes += Files.size(file);
            }
            return bytes;
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    /** Throws unless the target holds what the job should leave. */
    void verify(Workload.Job job, Server target) {
        Properties before = read("before");
        Properties expected = read("after");
        expected.replaceAll((table, sum) -> job.replicates((String) table) ? sum : before.get(table));
        Properties found = Tables.checksums(target);
        if (!found.equals(expected)) {
            expected.entrySet().removeAll(found.entrySet());
            throw new IllegalStateException("The run does not count: wrong checksums in " + expected.keySet());
        }
    }

    /** Throws unless each table has as many rows as the load leaves, and all of them masked. */
    void verifyMasked(Server target) {
        after().forEach((table, sum) -> {
            String masked = target.value("SELECT COUNT(*) FROM %s.%s WHERE c RLIKE '^[0-9a-v]{16}$' AND pad = '-'"
                    .formatted(Load.DATABASE, table));
            if (!((String) sum).startsWith(masked + ",")) {
                throw new IllegalStateException("The run does not count: wrong rows in " + table);
            }
        });
    }

    /** The checksums that the load leaves. */
    Properties after() {
        return read("after");
    }

    private void record(Load load) throws IOException {
        Bench.progress("recording " + load.name());
        try (Sandbox sandbox = Sandbox.start(Installation.find(), sourceOptions());
                Server source = Server.of(sandbox)) {
            source.run("CREATE DATABASE " + Load.DATABASE);
            load.prepare(source);
            write("before", Tables.checksums(source));
            snapshot(sandbox, source, start(Workload.Twist.NONE));
            source.restart();
            load.run(source);
            write("after", Tables.checksums(source));
            source.runUnlogged("DROP DATABASE " + Load.DATABASE);
            source.stop();
            Folders.copy(sandbox.dataDirectory(), log());
        }
    }

    private static void widenColumns(Server server) {
        for (String table : Tables.names(server)) {
            Clients.script(server, "ALTER TABLE " + table + " MODIFY k BIGINT NOT NULL DEFAULT 0");
        }
    }

    /** A slow shutdown leaves no purge work for the server that starts on the copy. */
    private static void snapshot(Sandbox sandbox, Server server, Path to) throws IOException {
        server.run(RESET_LOG + "; SET GLOBAL innodb_fast_shutdown = 0");
        server.stop();
        Folders.copy(sandbox.dataDirectory(), to);
        Files.delete(to.resolve("auto.cnf")); // each copy makes its own server UUID
    }

    private void write(String name, Properties checksums) throws IOException {
        try (Writer out = Files.newBufferedWriter(folder.resolve(name + ".properties"))) {
            checksums.store(out, "Row count and checksum by table");
        }
    }

    private Properties read(String name) {
        try (Reader in = Files.newBufferedReader(folder.resolve(name + ".properties"))) {
            Properties checksums = new Properties();
            checksums.load(in);
            return checksums;
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }
}
