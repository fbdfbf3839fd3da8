package dev.baton.it.filters;

import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import dev.baton.it.harness.Await;
import dev.baton.it.harness.Baton;
import dev.baton.it.harness.Numbers;
import dev.baton.it.harness.Session;
import java.io.File;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Optional;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

/** Rows of a table with rules that the source copies into another table. */
class SecondTableIT {
    private static final String[] RULES = {"--ignore-column=d.c.email", "--keep-rows=d.c:region='eu'"};
    private static final String TABLE = """
            CREATE TABLE c (id INT PRIMARY KEY, region CHAR(2), email VARCHAR(40) NOT NULL UNIQUE, name VARCHAR(40));
            INSERT INTO c SELECT n, IF(n % 2, 'eu', 'us'), CONCAT('SECRET', n), IF(n % 2, 'open', 'SECRET') FROM\s""" + Numbers.upTo(900);
    private static final String KEPT = "SELECT id, name, note FROM d.c WHERE region = 'eu' ORDER BY id";

    /** The statements that gh-ost runs, in its order. */
    private static final String GHOST = """
            create /* gh-ost */ table `d`.`_c_ghc` (id bigint auto_increment primary key, hint varchar(64), value text);
            create /* gh-ost */ table `d`.`_c_gho` like `d`.`c`;
            alter /* gh-ost */ table `d`.`_c_gho` ADD note INT DEFAULT 5, MODIFY region CHAR(2) COLLATE utf8mb4_bin;
            INSERT INTO _c_ghc VALUES (2, 'state', 'GhostTableMigrated');
            INSERT IGNORE INTO _c_gho (id, region, email, name) SELECT * FROM c;
            create /* gh-ost */ table `d`.`_c_del` (id int auto_increment primary key) engine=InnoDB comment='ghost-cut-over-sentry';
            drop /* gh-ost */ table if exists `d`.`_c_del`;
            rename /* gh-ost */ table `d`.`c` to `d`.`_c_del`, `d`.`_c_gho` to `d`.`c`;
            DROP TABLE _c_ghc, _c_del; INSERT INTO c VALUES (1001, 'eu', 'SECRET', 'late', 6)""";

    @Test
    void theWorkTablesOfGhostTakeTheRulesAndTheRoute() throws IOException {
        FilteredChannel channel = new FilteredChannel(
                RULES[0], RULES[1], "--replicate-do-table=d.c", "--route=d.c->e.u", "--source-column=e.u.origin");
        channel.after(TABLE).assertSuccess();
        channel.after(GHOST).assertSuccess();
        assertThat(channel.target.value("SELECT id, name, note FROM e.u ORDER BY id"))
                .isEqualTo(channel.source.value(KEPT));
        assertThat(channel.target.value("SELECT DISTINCT origin FROM e.u")).isEqualTo("default:d.c");
        assertThat(channel.target.value("SHOW TABLES FROM e")).isEqualTo("u");
        channel.assertNeverGot("SECRET");
    }

    @Test
    void theRealPtOnlineSchemaChangeGoesThroughUnderWrites() throws Exception {
        Optional<Path> tool = Stream.of(System.getenv("PATH").split(File.pathSeparator, -1))
                .map(folder -> Path.of(folder, "pt-online-schema-change"))
                .filter(Files::isExecutable)
                .findFirst();
        assumeTrue(tool.isPresent(), "pt-online-schema-change is not on the PATH; Debian has it in percona-toolkit");
        FilteredChannel channel = new FilteredChannel(RULES);
        channel.after(
                        TABLE
                                + "; CREATE TABLE child (id INT PRIMARY KEY, c INT, CONSTRAINT to_c FOREIGN KEY (c) REFERENCES c (id))")
                .assertSuccess();

        Path output = Files.createTempFile("pt-osc", ".log");
        Process change = new ProcessBuilder(
                        tool.get().toString(),
                        "--execute",
                        "--alter=ADD note INT DEFAULT 5 AFTER email",
                        "--chunk-size=100",
                        "--alter-foreign-keys-method=rebuild_constraints",
                        "--recursion-method=none",
                        "--no-version-check",
                        "h=%s,P=%d,u=root,D=d,t=c".formatted(channel.source.host(), channel.source.port()))
                .redirectErrorStream(true)
                .redirectOutput(output.toFile())
                .start();
        try (Session writer = channel.source.session()) {
            int[] id = {0};
            Await.until("pt-online-schema-change has ended", () -> {
                write(writer, ++id[0]);
                return !change.isAlive();
            });
            assertThat(change.exitValue()).as(Files.readString(output)).isZero();
        } finally {
            change.destroyForcibly();
            Files.delete(output);
        }

        channel.after("INSERT INTO child VALUES (1, 900)").assertSuccess();
        assertThat(channel.target.value("SELECT id, name, note FROM d.c ORDER BY id"))
                .isEqualTo(channel.source.value(KEPT));
        assertThat(channel.objects()).isEqualTo("c; child");
        channel.assertNeverGot("SECRET");
    }

    /** Rows come, go, and move into the rule and out of it. */
    private static void write(Session writer, int n) {
        writer.execute(
                "INSERT INTO d.c (id, region, email, name) VALUES (%d, 'eu', 'SECRET-%1$d', 'new')".formatted(1000 + n),
                "UPDATE d.c SET region = IF(region = 'eu', 'us', 'eu'), name = IF(region = 'eu', 'in', 'SECRET') WHERE id = "
                        + n * 7 % 800,
                "DELETE FROM d.c WHERE id = " + n * 13 % 800);
    }

    @Test
    void aTableThatIsLikeAnotherInheritsItsRules() throws IOException {
        FilteredChannel channel = new FilteredChannel(RULES);
        channel.after(TABLE).assertSuccess();
        channel.after("CREATE TABLE spare LIKE c; RENAME TABLE spare TO next; ALTER TABLE next ADD note INT")
                .assertSuccess();
        channel.after("INSERT INTO next SELECT *, 1 FROM c; RENAME TABLE c TO previous, next TO c")
                .assertSuccess();
        channel.after("INSERT INTO previous VALUES (1001, 'eu', 'SECRET', 'in'), (1002, 'us', 'SECRET-', 'SECRET')")
                .assertSuccess();

        assertThat(channel.target.value("SELECT id, name, note FROM d.c ORDER BY id"))
                .isEqualTo(channel.source.value(KEPT));
        assertThat(channel.target.value("SELECT * FROM d.previous WHERE id > 1000"))
                .isEqualTo("1001, eu, in");
        Baton.run(channel.command("verify")).assertSuccess();
        channel.assertNeverGot("SECRET");

        channel.after(
                        "DROP TABLE previous; CREATE TABLE previous (email CHAR(4)); INSERT INTO previous VALUES ('open')")
                .assertSuccess();
        assertThat(channel.target.value("SELECT * FROM d.previous")).isEqualTo("open");
        assertThat(channel.target.value("SELECT COUNT(*) FROM baton.inherited_rule"))
                .isEqualTo("0");
    }

    @Test
    void aNewCopyFollowsInheritedRules() throws IOException {
        FilteredChannel channel = new FilteredChannel(RULES);
        channel.after(TABLE).assertSuccess();
        channel.after("CREATE TABLE next LIKE c; RENAME TABLE c TO previous, next TO c")
                .assertSuccess();
        assertThat(channel.reset().assertSuccess().out()).contains("It keeps 1 row of baton.inherited_rule");
        channel.target.run("DROP DATABASE d");

        channel.after("DO 0").assertSuccess();
        assertThat(channel.target.value("SELECT * FROM d.previous ORDER BY id"))
                .isEqualTo(channel.source.value(
                        "SELECT id, region, name FROM d.previous WHERE region = 'eu' ORDER BY id"));
        channel.assertNeverGot("SECRET");
    }

    @Test
    void aTableThatAQueryFillsStopsUntilItHasARule() throws IOException {
        FilteredChannel channel = new FilteredChannel(RULES[0]);
        channel.after(TABLE + "; UPDATE c SET name = ''").assertSuccess();
        channel.after("CREATE TABLE ids SELECT id FROM c; CREATE TABLE backup SELECT * FROM c")
                .assertStopped("--ignore-column=d.backup.email");
        channel.after("DO 0", "--ignore-column=d.backup.email").assertSuccess();
        assertThat(channel.target.value("SELECT COUNT(*) FROM d.backup JOIN d.ids USING (id)"))
                .isEqualTo("900");
        channel.assertNeverGot("SECRET");
    }
}
