package dev.baton.it.connect;

import dev.baton.it.harness.BatonProcess;
import dev.baton.lab.sandbox.Sandbox;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.zip.ZipEntry;
import java.util.zip.ZipInputStream;

/** A broker on this machine, and what its workers share: Kafka's jars and the unpacked plugin. */
final class Kafka implements AutoCloseable {
    final Path folder;
    final String address = "127.0.0.1:" + Sandbox.freePort();
    private final BatonProcess broker;

    Kafka(Path folder) throws IOException {
        this.folder = folder;
        unzip(Path.of(System.getProperty("baton.plugin")), folder.resolve("plugins"));
        Files.writeString(folder.resolve("log4j2.properties"), """
                appender.err.type=Console
                appender.err.name=err
                appender.err.target=SYSTEM_ERR
                appender.err.layout.type=PatternLayout
                appender.err.layout.pattern=%d %p %m (%c{1})%n
                rootLogger.level=INFO
                rootLogger.appenderRef.err.ref=err
                """);
        Path config =
                Files.writeString(folder.resolve("broker.properties"), """
                process.roles=broker,controller
                node.id=1
                listeners=PLAINTEXT://%1$s,CONTROLLER://127.0.0.1:%2$d
                controller.listener.names=CONTROLLER
                controller.quorum.voters=1@127.0.0.1:%2$d
                log.dirs=topics
                log.cleaner.dedupe.buffer.size=4000000
                offsets.topic.replication.factor=1
                offsets.topic.num.partitions=1
                group.initial.rebalance.delay.ms=0
                """.formatted(address, Sandbox.freePort()));
        try (BatonProcess format = java(
                folder, "kafka.tools.StorageTool", "format", "-t", "baton-test-cluster-id0", "-c", config.toString())) {
            format.await().assertSuccess();
        }
        broker = java(folder, "kafka.Kafka", config.toString());
    }

    BatonProcess java(Path workingFolder, String... arguments) {
        List<String> command = new ArrayList<>(List.of(
                "sh",
                "-c",
                "cd \"$0\" && exec \"$@\"",
                workingFolder.toString(),
                Path.of(System.getProperty("java.home"), "bin", "java").toString(),
                "-Xmx512m",
                "-XX:TieredStopAtLevel=1",
                "-XX:+UseSerialGC",
                "-XX:-UsePerfData",
                "-Dlog4j2.configurationFile=" + folder.resolve("log4j2.properties"),
                "-cp",
                System.getProperty("baton.kafka") + "/*"));
        command.addAll(List.of(arguments));
        return BatonProcess.startCommand(command);
    }

    private static void unzip(Path zip, Path into) throws IOException {
        try (ZipInputStream in = new ZipInputStream(Files.newInputStream(zip))) {
            for (ZipEntry entry = in.getNextEntry(); entry != null; entry = in.getNextEntry()) {
                if (!entry.isDirectory()) {
                    Path file = into.resolve(entry.getName());
                    Files.createDirectories(file.getParent());
                    Files.copy(in, file);
                }
            }
        }
    }

    @Override
    public void close() {
        broker.close();
    }
}
