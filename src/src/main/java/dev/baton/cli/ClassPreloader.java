package dev.baton.cli;

import dev.baton.applier.support.Clock;
import dev.baton.channel.control.Stage;
import dev.baton.channel.setup.Channels;
import dev.baton.channel.status.StatusFile;
import dev.baton.io.Folders;
import java.io.IOException;
import java.io.PrintWriter;
import java.io.Writer;
import java.net.URI;
import java.nio.file.FileSystem;
import java.nio.file.FileSystems;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/** Loads the classes that a run against real servers would, so that the launcher can archive them without one. */
public final class ClassPreloader {
    private static final Pattern WANTED = Pattern.compile("(dev/baton|com/mysql/cj(?!/x|/protocol/x)|com/zaxxer"
            + "|org/slf4j|com/github/benmanes/caffeine/cache(?!/[A-Z]+\\b)|com/github/shyiko|com/fasterxml"
            + "|java|javax|jdk/net|jdk/internal/(event|logger|reflect)|com/sun/crypto"
            + "|sun/(net(?!/www)|nio|security|util/logging))/[^-]*\\.class");

    private static final List<String> MODULES =
            List.of("java.base", "java.logging", "java.sql", "jdk.crypto.ec", "jdk.net");

    private ClassPreloader() {}

    /** The argument is the folder that holds baton.jar and lib. */
    public static void main(String[] args) throws IOException {
        LogProvider.install();
        PrintWriter nowhere = new PrintWriter(Writer.nullWriter());
        Path home = Path.of(args[0]);
        // Only running code gets its lambdas archived. This stops at the jar, which is no binary log.
        Main.run(
                nowhere,
                nowhere,
                "apply",
                "--target=mysql://nobody@localhost",
                home.resolve("baton.jar").toString());
        showStatus(nowhere);
        for (String module : MODULES) {
            load(FileSystems.getFileSystem(URI.create("jrt:/")).getPath("modules", module));
        }
        try (Stream<Path> files = Files.walk(home)) {
            for (Path jar :
                    files.filter(file -> file.toString().endsWith(".jar")).toList()) {
                try (FileSystem contents = FileSystems.newFileSystem(jar)) {
                    load(contents.getPath("/"));
                }
            }
        }
    }

    private static void showStatus(PrintWriter nowhere) throws IOException {
        Path relayDir = Files.createTempDirectory("baton-");
        try {
            new StatusFile(relayDir.resolve(Channels.DEFAULT), Stage.IO, Clock.SYSTEM).close();
            Main.run(nowhere, nowhere, "status", "--relay-dir=" + relayDir);
            Main.run(nowhere, nowhere, "status", "--json", "--relay-dir=" + relayDir);
        } finally {
            Folders.delete(relayDir);
        }
    }

    private static void load(Path root) throws IOException {
        if (!Files.exists(root)) {
            return;
        }
        try (Stream<Path> files = Files.walk(root)) {
            files.map(file -> root.relativize(file).toString())
                    .filter(WANTED.asMatchPredicate())
                    .forEach(ClassPreloader::load);
        }
    }

    private static void load(String file) {
        String name = file.substring(0, file.lastIndexOf('.')).replace('/', '.');
        try {
            Class.forName(name, false, ClassPreloader.class.getClassLoader());
        } catch (ClassNotFoundException | LinkageError e) {
            System.err.println("Left out, as it needs a library that baton does not use: " + name);
        }
    }
}
