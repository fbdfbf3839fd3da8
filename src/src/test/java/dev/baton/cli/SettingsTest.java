package dev.baton.cli;

import static org.assertj.core.api.Assertions.assertThat;

import dev.baton.applier.mysql.ServerAddress;
import dev.baton.applier.plan.options.ApplierOptions;
import dev.baton.applier.plan.types.TypeConversion;
import dev.baton.channel.setup.StageOptions;
import dev.baton.config.Settings;
import dev.baton.filters.FilterRules.Kind;
import dev.baton.io.source.FetchOptions;
import dev.baton.io.source.SourceGuard;
import dev.baton.io.source.Start;
import java.io.IOException;
import java.io.PrintWriter;
import java.io.Writer;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class SettingsTest {
    private static final String TARGET = "--target=mysql://root@db";

    private static StageOptions parse(String... args) {
        return new StageOptions(new Settings(
                Arguments.parse(new PrintWriter(Writer.nullWriter()), args)
                        .orElseThrow()
                        .settings(),
                Map.of()));
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            mysql://repl@db                    | db       | 3306 | repl   | ''
            mysql://repl:p%40ss%25+@db_1:3307/ | db_1     | 3307 | repl   | p@ss%+
            mysql://repl:a:b@c/d=e@[::1]:1     | ::1      | 1    | repl   | a:b@c/d=e
            mysql://me@srv:%C3%A9@10.0.0.1     | 10.0.0.1 | 3306 | me@srv | é
            """)
    void urlsAreTakenApart(String url, String host, int port, String user, String password) {
        assertThat(parse("fetch", "--source", url).servers().sources().get("default"))
                .extracting("host", "port", "user", "password")
                .containsExactly(host, port, user, password);
        assertThat(parse("fetch", "--source", "EU=" + url).servers().sources()).containsOnlyKeys("eu");
    }

    @Test
    void oldSpellingsAndUnderscoresWork() {
        ApplierOptions options = parse(
                        "apply",
                        TARGET,
                        "--slave_type_conversions=all_lossy,ALL_SIGNED",
                        "--slave-exec-mode",
                        "idempotent",
                        "--slave-skip-errors=1062, ddl_exist_errors",
                        "--preserve_gtids")
                .applyPlan("default")
                .options();

        assertThat(options.conversions()).containsOnly(TypeConversion.ALL_LOSSY, TypeConversion.ALL_SIGNED);
        assertThat(options.execMode()).isEqualTo(ApplierOptions.ExecMode.IDEMPOTENT);
        assertThat(options.skipErrors()).accepts(1062, 1050, 1146).rejects(1032);
        assertThat(options.preserveGtids()).isTrue();
    }

    @Test
    void aSwitchLeavesTheNextArgumentAlone() {
        Arguments arguments = Arguments.parse(
                        new PrintWriter(Writer.nullWriter()), "apply", "--preserve-gtids", "off", "b", TARGET, "c")
                .orElseThrow();

        assertThat(arguments.operands()).containsExactly("off", "b", "c");
    }

    @Test
    void theCommandLineBeatsAChannelsSectionWhichBeatsTheSharedOne(@TempDir Path folder) throws IOException {
        Path file = Files.writeString(folder.resolve("my.cnf"), "\uFEFF" + """
                [mysqld]
                server-id = 1
                replicate-do-db = not_ours

                [channel.EU]  # comes first, and still wins
                source = "mysql://repl:a #b${sys:user.name}@db1"
                max_relay_log_size=1m
                replicate-do-db = shop
                replicate_do_db = 'billing'  # a comment
                relay-log-purge = 0
                preserve-gtids

                [baton]
                target = mysql://root@db3
                max-relay-log-size = 2M
                start = binlog.000002:4
                replicate-do-db = shared
                replicate-wild-ignore-table = %.\\_tmp%
                writer = rows

                [channel.us]
                source = mysql://repl@db2
                writer = auto
                """.replace("\n", "\r\n"));

        StageOptions plans = parse("run", "--config=" + file, "--writer=sql", "--source=us=mysql://other@db4");

        ServerAddress eu = plans.servers().sources().get("eu");
        assertThat(eu.password()).isEqualTo("a #b${sys:user.name}");
        assertThat(plans.servers().sources().get("us").host()).isEqualTo("db4");
        assertThat(plans.fetchPlan("eu", eu).options())
                .isEqualTo(new FetchOptions(0, 1 << 20, 0, false, SourceGuard.ANY_CHANNEL));
        assertThat(plans.fetchPlan("us", eu).options().maxRelayLogSize()).isEqualTo(2 << 20);
        assertThat(plans.fetchPlan("us", eu).start()).isEqualTo(new Start.At("binlog.000002", 4));
        ApplierOptions inEu = plans.applyPlan("eu").options();
        ApplierOptions inUs = plans.applyPlan("us").options();
        assertThat(inEu.filters().of(Kind.DO_DB)).containsExactly("shop", "billing");
        assertThat(inUs.filters().of(Kind.DO_DB)).containsExactly("shared");
        assertThat(inEu.filters().of(Kind.WILD_IGNORE_TABLE)).containsExactly("%.\\_tmp%");
        assertThat(List.of(inEu.writer(), inUs.writer())).containsOnly(ApplierOptions.Writer.SQL);
        assertThat(List.of(inEu.preserveGtids(), inUs.preserveGtids())).containsExactly(true, false);
        assertThat(plans.applyPlan("eu").purgesRelayLog()).isFalse();
        assertThat(plans.applyPlan("us").purgesRelayLog()).isTrue();
    }

    @Test
    void theCommandToGoOnWithIsQuotedAndHasNoPasswordOrOldAnswer() {
        Arguments arguments = Arguments.parse(
                        new PrintWriter(Writer.nullWriter()),
                        "run",
                        "--source",
                        "eu=mysql://repl:it's@secret@db1:3307",
                        TARGET + ":3306",
                        "--in-doubt",
                        "applied",
                        "--in_doubt=applied",
                        "--loose-IN-DOUBT",
                        "retry",
                        "--replicate-rewrite-db=a'b->c")
                .orElseThrow();

        assertThat(arguments.toRepeat())
                .isEqualTo("baton run --source 'eu=mysql://repl:***@db1:3307' --target=mysql://root@db:3306"
                        + " '--replicate-rewrite-db=a'\\''b->c'");
    }
}
