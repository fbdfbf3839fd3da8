package dev.baton.it.check;

import static org.assertj.core.api.Assertions.assertThat;

import dev.baton.it.harness.Baton;
import dev.baton.it.harness.NativeReplica;
import dev.baton.it.harness.Server;
import dev.baton.it.harness.Topology;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class CheckIT {
    /** Source type, target type, the flag that they need, a value, and what a native replica makes of it. */
    private static final List<List<String>> TRAPS = List.of(
            List.of("INT UNSIGNED", "INT", "", "4294967295", "-1"),
            List.of("TINYINT UNSIGNED", "INT", "ALL_NON_LOSSY", "255", "-1"),
            List.of("INT", "SMALLINT", "ALL_LOSSY", "2147483647", "32767"),
            List.of("DECIMAL(10,0)", "DECIMAL(10,5)", "ALL_NON_LOSSY", "9999999999", "99999.99999"),
            List.of("VARCHAR(4) CHARSET latin1", "VARCHAR(4) CHARSET cp1251", "", "'é'", "'й'"),
            List.of("TEXT", "TEXT CHARSET utf8mb3", "", "'😀'", "''"),
            List.of("ENUM('a','b')", "ENUM('b','a')", "", "'a'", "'b'"),
            List.of("BIT(8)", "BIT(4)", "ALL_LOSSY", "255", "15"));

    private final Topology servers = Topology.fresh();
    private final Server source = servers.source();
    private final Server target = servers.target();

    @Test
    void aNativeReplicaNeedsTheFlagsAndDoesTheHarmThatCheckForetells() {
        Server replica = servers.nativeReplica().server();
        List.of(source, target, replica).forEach(server -> server.runUnlogged("CREATE DATABASE app"));
        for (int i = 0; i < TRAPS.size(); i++) {
            String create = "CREATE TABLE app.t" + i + " (id INT PRIMARY KEY, c %s)";
            source.runUnlogged(create.formatted(TRAPS.get(i).get(0)));
            target.runUnlogged(create.formatted(TRAPS.get(i).get(1)));
            replica.runUnlogged(create.formatted(TRAPS.get(i).get(1)));
        }
        String report = check().assertStopped("--replica-type-conversions=ALL_LOSSY,ALL_NON_LOSSY.")
                .out();
        servers.nativeReplica().follow(source, List.of());

        for (int i = 0; i < TRAPS.size(); i++) {
            List<String> trap = TRAPS.get(i);
            String section = report.substring(report.indexOf("app.t" + i)).split("\n\n", -1)[0];
            source.run("INSERT INTO app.t" + i + " VALUES (1, " + trap.get(3) + ")");
            Optional<NativeReplica.Stop> stop = servers.nativeReplica().awaitOrStop(source.position());
            assertThat(stop.map(NativeReplica.Stop::errorNumber).orElse(0))
                    .isEqualTo(trap.get(2).isEmpty() ? 0 : 13146);
            assertThat(section.contains("error 13146")).as(section).isEqualTo(stop.isPresent());
            if (stop.isPresent()) {
                assertThat(section).contains("add " + trap.get(2) + " to");
                replica.run("STOP REPLICA; SET GLOBAL replica_type_conversions = '" + trap.get(2) + "'; START REPLICA");
                servers.nativeReplica().await(source.position());
                replica.run("SET GLOBAL replica_type_conversions = ''");
            }
            assertThat(section).contains("for " + trap.get(3) + " a native replica silently stores " + trap.get(4));
            assertThat(replica.value("SELECT c = " + trap.get(4) + " FROM app.t" + i))
                    .as(section)
                    .isEqualTo("1");
        }
        assertThat(target.position().gtids()).isEmpty();
        assertThat(target.records("SHOW DATABASES LIKE 'baton'")).isEmpty();
    }

    @Test
    void swappedColumnsAreAProblemOnlyUnderNativeSemantics() {
        create("(id INT PRIMARY KEY, a INT, b INT)", "(id INT PRIMARY KEY, b INT, a INT)");
        source.run("INSERT INTO app.t VALUES (1, 10, 20)");

        assertThat(check().assertSuccess().out()).contains("a into b, b into a; baton pairs them rightly");
        check("--semantics=native").assertStopped("and so does baton");
        servers.catchUp().assertSuccess();
        assertThat(target.value("SELECT a FROM app.t")).isEqualTo("10");
    }

    @Test
    void aScanCountsTheRowsThatWouldBeAlteredAndShowsTheirKeys() {
        create(
                "(k VARCHAR(5), n INT, v INT, PRIMARY KEY (k, n))",
                "(k VARCHAR(5), n INT, v TINYINT, PRIMARY KEY (k, n))");
        source.run("INSERT INTO app.t VALUES ('a', 1, 127), ('a', 2, 128), (CHAR(27), 3, -129), ('b', 4, NULL)");
        String lossy = "--replica-type-conversions=ALL_LOSSY";

        check(lossy, "--scan").assertStopped("Of 4 rows today, 2 are affected: k='\\u001b', n=3; k='a', n=2.");
        check(lossy, "--scan", "--allow-loss=app.t.v").assertSuccess();
        source.logRowMetadata("FULL");
        assertThat(check(lossy, "--scan", "--keep-rows=app.t:n = 1")
                        .assertSuccess()
                        .out())
                .contains("Of 1 row today, none is affected");
        check(lossy, "--keep-rows=app.t:n = 1").assertStopped("--scan counts the rows");
    }

    @Test
    void answersForAPlannedChange() {
        create("(id INT PRIMARY KEY, name VARCHAR(9))", "(id INT PRIMARY KEY, name VARCHAR(9))");
        source.run("INSERT INTO app.t VALUES (1, 'abc'), (2, 'abcdef')");

        assertThat(check("--json").assertSuccess().out()).contains("\"ok\" : true", "\"verdict\" : \"equal\"");
        check("--source-type", "app.t.id=BIGINT").assertStopped("is BIGINT on the source but INT on the target");
        check("--source-type", "app.t.id=BIGINT", "--target-type", "app.t.id=BIGINT")
                .assertSuccess();
        check("--target-type=app.t.name=VARCHAR(3)", "--scan").assertStopped("1 is affected: id=2");
        assertThat(check("--target-type=app.t.nmae=TEXT").err()).contains("app.t.nmae is no column");
        assertThat(check("--target-type=app.t.name=STRING").exitStatus()).isEqualTo(2);
    }

    @Test
    void findsTriggersKeylessAndMissingTables() {
        create("(a INT)", "(a INT)");
        source.runUnlogged("CREATE TABLE app.later (id INT PRIMARY KEY)");
        target.run("CREATE TRIGGER app.stamp BEFORE INSERT ON app.t FOR EACH ROW SET NEW.a = 1");

        assertThat(check().assertSuccess().out())
                .contains("has no primary key", "row changes do not fire them", "(the first copy creates it)");
        check("--writer=sql").assertStopped("which plain SQL would fire");
        check("--start=latest").assertStopped("error 1146: The target has no table app.later");
    }

    @Test
    void shardsAreCheckedAgainstTheTableThatTheyShare() {
        source.runUnlogged("""
                CREATE DATABASE s1; CREATE TABLE s1.t (id INT PRIMARY KEY, v INT);
                CREATE DATABASE s2; CREATE TABLE s2.t (id INT PRIMARY KEY, v BIGINT)""");
        String[] options = {"--route=s_.t->app.t", "--source-column=shard"};
        String created = source.isAtLeast("8.0") ? "INT" : "INT(11)";
        check(options).assertStopped("Column v is BIGINT on the source but " + created + " on the target");

        target.run(
                "CREATE DATABASE app; CREATE TABLE app.t (shard VARCHAR(40), id INT, v INT, PRIMARY KEY (shard, id))");

        assertThat(check(options).assertStopped("2 problems, 0 warnings").out()).contains("s1.t -> app.t: ok");
    }

    @Test
    void runRefusesWhatCheckFindsAndThePrintedGrantsMendIt() {
        create("(id INT PRIMARY KEY)", "(id INT PRIMARY KEY)");
        source.run("INSERT INTO app.t VALUES (1)");
        source.runUnlogged("CREATE USER u; GRANT SELECT ON app.* TO u");
        target.run("CREATE USER u; SET GLOBAL read_only = ON");
        List<String> run = servers.runCommand(servers.newFolder(), "--until-caught-up").stream()
                .map(argument -> argument.replace("root@", "u@"))
                .toList();
        List<String> check = new ArrayList<>(run);
        check.set(0, "check");

        Baton.run(run).assertStopped("lacks REPLICATION SLAVE").assertStopped("lacks CONNECTION_ADMIN");
        Matcher fix = Pattern.compile("Fix: On the (source|target): (.*);")
                .matcher(Baton.run(check).assertStopped("error 1142").out());
        while (fix.find()) {
            (fix.group(1).equals("source") ? source : target)
                    .runUnlogged(fix.group(2).replace("PERSIST", "GLOBAL"));
        }

        assertThat(Baton.run(check).assertSuccess().out()).contains("0 problems, 0 warnings");
        Baton.run(run).assertSuccess();
        assertThat(target.value("SELECT id FROM app.t")).isEqualTo("1");
    }

    @Test
    void aKnownChannelAppliesWhatItHasFetchedWhileItsSourceIsDown() {
        create("(id INT PRIMARY KEY)", "(id INT PRIMARY KEY)");
        source.run("INSERT INTO app.t VALUES (1)");
        Path relayDir = servers.newFolder();
        Baton.fetchAll(source, relayDir);
        List<String> run = servers.runCommand(
                relayDir, "--until-gtids=after:" + source.position().gtids());
        source.kill();

        check().assertStopped("The source at " + source.url() + " cannot be checked");
        Baton.run(run).assertSuccess();

        assertThat(target.value("SELECT id FROM app.t")).isEqualTo("1");
    }

    @Test
    void aMissingTableIsNoFaultOnlyWhileTheChannelWillCopyIt() {
        source.run("CREATE DATABASE app; CREATE TABLE app.t (id INT PRIMARY KEY); CREATE TABLE app.more LIKE app.t");
        String narrow = "--replicate-do-table=app.t";
        Baton.run(servers.runCommand(servers.newFolder(), "--start=copy", "--until-caught-up", narrow))
                .assertSuccess();

        assertThat(check().assertSuccess().out()).contains("app.more: ok, 1 equal column (the first copy creates it)");
        target.run("DROP TABLE app.t");
        check(narrow).assertStopped("error 1146");
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', quoteCharacter = '"', textBlock = """
        (id INT PRIMARY KEY, v INT) | | --ignore-column=app.t.id | The primary key of app.t cannot be created
        (id INT PRIMARY KEY) | (id INT PRIMARY KEY) SELECT 1 id | --writer=auto | holds rows that this copy did not put there
        (id INT PRIMARY KEY, a INT) | (id INT PRIMARY KEY, b INT) | --writer=auto | --pair-column=app.t.a:b
        (id INT PRIMARY KEY); CREATE TABLE app.t2 (id INT PRIMARY KEY, v INT) | | --route=app.t%->app.all | app.t2
        """)
    void checkRefusesWhatTheCopyRefuses(String onSource, String onTarget, String option, String reason) {
        source.runUnlogged("CREATE DATABASE app; CREATE TABLE app.t " + onSource);
        if (onTarget != null) {
            target.runUnlogged("CREATE DATABASE app; CREATE TABLE app.t " + onTarget);
        }
        check(option).assertStopped(reason);

        assertThat(target.records("SHOW DATABASES LIKE 'baton'")).isEmpty();
        Baton.run(servers.runCommand(servers.newFolder(), "--start=copy", "--until-caught-up", option))
                .assertStopped(reason);
    }

    @Test
    void checkAndRunNameEveryTriggerThatTheSqlWriterCannotTake() {
        source.runUnlogged("""
        CREATE DATABASE app; CREATE TABLE app.t (id INT PRIMARY KEY);
        CREATE TRIGGER app.first BEFORE INSERT ON app.t FOR EACH ROW SET NEW.id = 1;
        CREATE TRIGGER app.second BEFORE UPDATE ON app.t FOR EACH ROW SET NEW.id = 1""");
        source.run("SET GLOBAL binlog_format = MIXED");

        check("--writer=sql").assertStopped("trigger app.first").assertStopped("trigger app.second");
        Baton.run(servers.runCommand(servers.newFolder(), "--start=copy", "--until-caught-up", "--writer=sql"))
                .assertStopped("trigger app.first")
                .assertStopped("trigger app.second");
    }

    private void create(String onSource, String onTarget) {
        source.runUnlogged("CREATE DATABASE app; CREATE TABLE app.t " + onSource);
        target.runUnlogged("CREATE DATABASE app; CREATE TABLE app.t " + onTarget);
    }

    private Baton.Result check(String... options) {
        List<String> arguments =
                new ArrayList<>(List.of("check", "--source=" + source.url(), "--target=" + target.url()));
        arguments.addAll(List.of(options));
        return Baton.run(arguments);
    }
}
