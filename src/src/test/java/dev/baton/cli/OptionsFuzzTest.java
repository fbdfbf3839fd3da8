package dev.baton.cli;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import com.code_intelligence.jazzer.junit.FuzzTest;
import dev.baton.channel.setup.StageOptions;
import dev.baton.config.Option;
import dev.baton.config.Setting;
import dev.baton.config.Settings;
import dev.baton.config.UsageException;
import java.io.IOException;
import java.io.PrintWriter;
import java.io.Writer;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.provider.MethodSource;

/** Any bytes give plans or a usage error, as an option file and as arguments. No other file is read. */
class OptionsFuzzTest {
    private static final String SERVERS = "source=mysql://repl:p%40@[::1]:1\ntarget=mysql://root@db\n";

    @TempDir
    static Path folder;

    static Stream<byte[]> inputs() {
        return Stream.of(
                        "start=gtids:3e11fa47-71ca-11e1-9e33-c80aa9429562:tag:1-5\nmax_relay_log_size=1m\nserver-id=7\n"
                                + "slave-skip-errors=1062,ddl_exist_errors\nskip-batching\nsource-ssl-mode=REQUIRED",
                        "replicate-wild-do-table=a%.\\_b\nreplicate-rewrite-db=a->b\nroute=s%.t->m.t\nsource-column=o\n"
                                + "keep-rows=a.b: c IN (1, 'x') AND d > 2.5\nignore-events=a.b:delete\n"
                                + "mask-column=a.b.c:'x'\nkeep-columns=a.b:c,d\npair-column=a.b.c:d\nallow-loss=a.b.%",
                        "source-delay=90m\nlatency=2ms-10ms\nstall=5s/30s\nmax-rows-per-second=2.5\nstart=binlog.000002:4\n"
                                + "until-time=2027-01-02T14:30:00+01:00\ncopy-max-bytes-per-second=20M\ncopy-threads=2\n"
                                + "replica-net-timeout=9\nheartbeat-table=a.b\nreplica-type-conversions=ALL_LOSSY",
                        "[channel.eu] # a comment\nsource = \"mysql://a:b\\s@c\"\nwriter = 'sql'\n[mysqld]\nport = 1")
                .map(lines -> (SERVERS + lines).getBytes(UTF_8));
    }

    @MethodSource("inputs")
    @FuzzTest
    void options(byte[] input) throws IOException {
        String text = new String(input, UTF_8);
        if (text.contains("include")) {
            return;
        }
        Path file = Files.writeString(folder.resolve("my.cnf"), "[baton]\n");
        Files.write(file, input, StandardOpenOption.APPEND);
        read(file, "run", "--config=" + file);
        read(file, ("run\n--" + text.replace("\n", "\n--")).split("[\n\t]", -1));
    }

    private static void read(Path file, String... args) {
        try {
            List<Setting> typed = Arguments.parse(new PrintWriter(Writer.nullWriter()), args)
                    .map(Arguments::settings)
                    .orElse(List.of());
            if (!namesAnotherFile(typed, file)) {
                Settings settings = new Settings(typed, Map.of());
                if (!namesAnotherFile(settings.inOrder(), file)) {
                    plan(new StageOptions(settings));
                }
            }
        } catch (UsageException e) {
            assertThat(e.getMessage()).isNotBlank();
        }
    }

    private static boolean namesAnotherFile(List<Setting> settings, Path file) {
        return settings.stream()
                .anyMatch(setting -> setting.option().label().endsWith("FILE")
                        && !(setting.option() == Option.CONFIG
                                && setting.value().equals(file.toString())));
    }

    private static void plan(StageOptions options) {
        options.servers()
                .sources()
                .forEach((channel, source) -> options.fetchPlan(channel, source, options.applyPlan(channel)));
    }
}
