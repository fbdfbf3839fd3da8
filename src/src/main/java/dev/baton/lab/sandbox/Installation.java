package dev.baton.lab.sandbox;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.Predicate;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.slf4j.LoggerFactory;

/**
 * A MySQL server and its client programs on this machine.
 *
 * @param home holds the programs, in {@code bin} or {@code sbin}
 * @param base MySQL's base directory
 * @param version such as 8.4.2
 */
public record Installation(Path home, Path base, String version) {
    private static final Pattern VERSION = Pattern.compile(" Ver (\\d+\\.\\d+\\.\\d+)");
    private static final Pattern SERIES = Pattern.compile("\\d+\\.\\d+");
    private static final List<String> CONDA_SERIES = List.of("5.7", "8.0", "8.4");
    private static final Map<String, Installation> FOUND = new ConcurrentHashMap<>();
    private static final String HOW_TO_INSTALL = """
            Install MySQL, not MariaDB: with your package manager (mysql-server on Ubuntu, mysql in Homebrew), or by
            unpacking an archive from MySQL's download page. Then put mysqld on the PATH, or set MYSQL_HOME to the
            folder that holds bin/mysqld.""";

    /** Any MySQL from 8.0 on: from {@code MYSQL_HOME} or the PATH, or else unpacked into the user's cache. */
    public static Installation find() {
        return FOUND.computeIfAbsent("", any -> search("8.0 or later", found -> !found.isBefore8(), true, "8.4"));
    }

    /** Like {@link #find()}, for one series: 9.7, 8.4, 8.0 or 5.7. */
    public static Installation find(String series) {
        if (!SERIES.matcher(series).matches()) {
            throw new SandboxException("'" + series + "' is not a MySQL series. Name one such as 8.4.");
        }
        return FOUND.computeIfAbsent(
                series, key -> search(key, found -> found.series().equals(key), !CONDA_SERIES.contains(key), key));
    }

    private static Installation search(
            String wanted, Predicate<Installation> fits, boolean tryApt, String condaSeries) {
        List<String> failures = new ArrayList<>();
        Cache cache = Cache.ofUser();
        Map<String, Cache.Builder> packages = new LinkedHashMap<>();
        if (tryApt) {
            packages.put("mysql-apt", Packages::fromApt);
        }
        packages.put("mysql-conda-" + condaSeries, home -> Packages.fromConda(home, condaSeries));

        // What is on the machine comes before any download.
        List<String> places = new ArrayList<>(packages.keySet());
        places.sort((a, b) -> Boolean.compare(cache.has(b), cache.has(a)));
        places.addAll(0, localHomes());
        for (String place : places) {
            try {
                Cache.Builder unpacker = packages.get(place);
                Installation found = at(unpacker == null ? Path.of(place) : unpack(cache, place, unpacker));
                if (fits.test(found)) {
                    return found;
                }
                failures.add(place + ": this is MySQL " + found.version());
            } catch (SandboxException e) {
                failures.add(place + ": " + e.getMessage());
            }
        }
        throw new SandboxException("No MySQL server (%s) could be found or unpacked.\n- %s\n%s"
                .formatted(wanted, String.join("\n- ", failures), HOW_TO_INSTALL));
    }

    private static List<String> localHomes() {
        Optional<Path> configured =
                Optional.ofNullable(System.getenv("MYSQL_HOME")).map(Path::of);
        Optional<Path> onPath = Programs.onPath("mysqld").map(mysqld -> mysqld.resolveSibling(".."));
        return Stream.concat(configured.stream(), onPath.stream())
                .map(home -> home.toAbsolutePath().toString())
                .toList();
    }

    private static Path unpack(Cache cache, String name, Cache.Builder unpacker) {
        return cache.folder(name, home -> {
            LoggerFactory.getLogger(Installation.class).info("Unpacking a MySQL server into {}, once", home);
            unpacker.build(home);
        });
    }

    /** The installation in a folder that holds {@code bin/mysqld} or {@code sbin/mysqld}. */
    static Installation at(Path home) {
        String banner = Programs.run(List.of(programIn(home, "mysqld").toString(), "--no-defaults", "--version"));
        Matcher version = VERSION.matcher(banner);
        if (!version.find()
                || banner.substring(version.start()).toLowerCase(Locale.ROOT).contains("mariadb")) {
            throw new SandboxException("this is not MySQL: " + banner.strip());
        }
        Path link = home.resolve("base");
        return new Installation(home, Files.exists(link) ? link : home, version.group(1));
    }

    static Path programIn(Path home, String name) {
        return Stream.of("bin", "sbin")
                .map(folder -> home.resolve(folder).resolve(name))
                .filter(Files::isExecutable)
                .findFirst()
                .orElseThrow(() -> new SandboxException(home + " has no bin/" + name));
    }

    /** The path of a program such as {@code mysqlbinlog}. */
    public Path program(String name) {
        return programIn(home, name);
    }

    /** The first two parts of the version, such as 8.4. */
    public String series() {
        return version.substring(0, version.lastIndexOf('.'));
    }

    private boolean isBefore8() {
        return version.startsWith("5.");
    }

    /** The start of every mysqld command line. */
    List<String> mysqld(Path data) {
        List<String> command = new ArrayList<>(List.of(
                program("mysqld").toString(),
                "--no-defaults",
                "--user=" + System.getProperty("user.name"),
                "--basedir=" + base,
                "--datadir=" + data,
                "--innodb-use-native-aio=0", // emulators and many containers lack it
                "--character-set-server=utf8mb4",
                "--collation-server=" + (isBefore8() ? "utf8mb4_general_ci" : "utf8mb4_0900_ai_ci")));
        // Some builds do not find their own messages, and then log empty lines.
        Path messages = base.resolve("share/mysql");
        if (Files.exists(messages.resolve("english/errmsg.sys"))) {
            command.add("--lc-messages-dir=" + messages);
        }
        return command;
    }

    /** An initialized data directory that suits these server options. Copy it; never start a server on it. */
    Path blankData(List<String> options) {
        List<String> fixedAtCreation = options.stream()
                .map(option -> option.replace('_', '-'))
                .filter(option -> option.matches("--(lower-case-table-names|innodb-page-size)=\\w+"))
                .toList();
        String name = "blank-" + version + String.join("", fixedAtCreation);
        return Cache.ofUser()
                .folder(name, folder -> initialize(folder.resolve("data"), fixedAtCreation))
                .resolve("data");
    }

    private void initialize(Path data, List<String> options) throws IOException {
        List<String> command = mysqld(data);
        command.addAll(List.of("--initialize-insecure", "--loose-innodb-redo-log-capacity=8M"));
        command.addAll(options);
        Programs.run(command);
        Files.delete(data.resolve("auto.cnf")); // each copy makes its own server UUID
    }
}
