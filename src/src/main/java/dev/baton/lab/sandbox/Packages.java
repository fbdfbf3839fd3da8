package dev.baton.lab.sandbox;

import dev.baton.filters.Shell;
import dev.baton.io.Folders;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.PosixFilePermissions;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/**
 * Unpacks MySQL packages into a private folder, installing nothing system-wide. The folder gets a launcher for each
 * program in {@code bin}, and a link {@code base} to MySQL's base directory.
 */
final class Packages {
    private static final List<String> PROGRAMS = List.of("mysqld", "mysql", "mysqladmin", "mysqlbinlog", "mysqldump");
    private static final String EMULATOR = "qemu-x86_64-static";

    private Packages() {}

    /** Takes the server with all its libraries from the mirror that this machine's apt uses. */
    static void fromApt(Path home) throws IOException {
        // Debian releases carry only MariaDB; MySQL is in unstable.
        Path root = Files.readString(Path.of("/etc/os-release")).contains("ubuntu")
                ? Apt.unpack(home, List.of("mysql-server", "mysql-client"))
                : Apt.unpackFromUnstable(home, List.of("mysql-server-core", "mysql-client-core"));
        writeLaunchers(home, root.resolve("usr"), ownLoader(root));
    }

    /** The unpacked C library may be newer than the machine's, so its own loader must start the programs. */
    private static List<String> ownLoader(Path root) throws IOException {
        List<Path> libraries = new ArrayList<>();
        List<Path> loaders = new ArrayList<>();
        for (Path parent : List.of(root.resolve("usr/lib"), root.resolve("lib"))) {
            for (Path folder : Folders.list(parent, "*-linux-gnu")) {
                libraries.add(folder);
                loaders.addAll(Folders.list(folder, "ld-linux*.so.*"));
            }
        }
        if (loaders.isEmpty()) {
            throw new SandboxException("The unpacked packages hold no program loader");
        }
        String path = libraries.stream().map(Path::toString).collect(Collectors.joining(":"));
        return List.of(loaders.get(0).toString(), "--library-path", path);
    }

    /** Takes conda-forge's x86-64 build, which other processors run under emulation. */
    static void fromConda(Path home, String series) throws IOException {
        if (Programs.onPath("micromamba").isEmpty()) {
            throw new SandboxException("micromamba is not on the PATH");
        }
        Path root = home.resolve("root");
        List<String> emulator = List.of();
        if (!System.getProperty("os.arch").equals("amd64")) {
            Path qemu = Programs.onPath(EMULATOR)
                    .orElseThrow(
                            () -> new SandboxException(EMULATOR + " (package qemu-user-static) is not on the PATH"));
            emulator = List.of(
                    qemu.toString(),
                    "-L",
                    root.resolve("x86_64-conda-linux-gnu/sysroot").toString());
        }
        List<String> create = List.of(
                "env",
                "CONDA_OVERRIDE_GLIBC=2.36",
                "micromamba",
                "create",
                "-y",
                "-q",
                "--prefix=" + root,
                "--platform=linux-64",
                "--channel=conda-forge",
                "sysroot_linux-64");
        Programs.run(concat(
                create,
                series.equals("5.7")
                        ? List.of("mysql=5.7", "libxcrypt1", "ncurses")
                        : List.of("mysql-server=" + series, "mysql-client=" + series)));
        writeLaunchers(home, root, emulator);
    }

    private static void writeLaunchers(Path home, Path base, List<String> prefix) throws IOException {
        Path bin = Files.createDirectory(home.resolve("bin"));
        Files.createSymbolicLink(home.resolve("base"), base);
        for (String name : PROGRAMS) {
            String command = concat(
                            prefix, List.of(Installation.programIn(base, name).toString()))
                    .stream()
                    .map(Shell::quote)
                    .collect(Collectors.joining(" "));
            Path launcher = Files.writeString(bin.resolve(name), "#!/bin/sh\nexec " + command + " \"$@\"\n");
            Files.setPosixFilePermissions(launcher, PosixFilePermissions.fromString("rwxr-xr-x"));
        }
    }

    static List<String> concat(List<String> first, List<String> second) {
        return Stream.concat(first.stream(), second.stream()).toList();
    }
}
