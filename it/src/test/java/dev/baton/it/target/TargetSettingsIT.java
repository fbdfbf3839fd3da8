package dev.baton.it.target;

import static org.assertj.core.api.Assertions.assertThat;

import dev.baton.it.harness.Await;
import dev.baton.it.harness.Baton;
import dev.baton.it.harness.BatonProcess;
import dev.baton.it.harness.Proxy;
import dev.baton.it.harness.Server;
import dev.baton.it.harness.Session;
import dev.baton.it.harness.Topology;
import java.io.IOException;
import java.nio.file.Path;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/** The servers' own settings must not change what a write does. */
class TargetSettingsIT {
    private static final String TABLE = "CREATE DATABASE app; CREATE TABLE app.t (id INT PRIMARY KEY, v INT);";

    /** For both servers. */
    private static final String ODD_SESSIONS = """
            SET GLOBAL autocommit = 0, GLOBAL completion_type = 'RELEASE', GLOBAL sql_safe_updates = ON,
              GLOBAL sql_select_limit = 0, GLOBAL max_join_size = 1, GLOBAL sql_auto_is_null = ON,
              GLOBAL sql_mode = 'ANSI,NO_BACKSLASH_ESCAPES,PAD_CHAR_TO_FULL_LENGTH,TRADITIONAL',
              GLOBAL sql_quote_show_create = OFF, GLOBAL lc_messages = 'de_DE', GLOBAL time_zone = '+05:30',
              GLOBAL transaction_isolation = 'READ-UNCOMMITTED', GLOBAL transaction_read_only = ON,
              GLOBAL show_create_table_verbosity = ON, GLOBAL max_error_count = 0, GLOBAL sql_notes = OFF,
              GLOBAL sql_buffer_result = ON, GLOBAL big_tables = ON, GLOBAL group_concat_max_len = 4,
              GLOBAL sort_buffer_size = 32768, GLOBAL max_sort_length = 4, GLOBAL tmp_table_size = 1024,
              GLOBAL max_heap_table_size = 16384, GLOBAL cte_max_recursion_depth = 0, GLOBAL div_precision_increment = 0,
              GLOBAL max_execution_time = 1, GLOBAL range_optimizer_max_mem_size = 1, GLOBAL lc_time_names = 'ja_JP',
              GLOBAL optimizer_switch = 'derived_merge=off,semijoin=off', GLOBAL collation_server = 'utf16_bin',
              GLOBAL session_track_system_variables = '*', GLOBAL session_track_gtids = 'OWN_GTID',
              GLOBAL session_track_state_change = ON, GLOBAL terminology_use_previous = 'BEFORE_8_0_26',
              GLOBAL init_connect = 'SET NAMES latin1; SET rbr_exec_mode = IDEMPOTENT, timestamp = 1, insert_id = 77,
                sql_select_limit = 0, autocommit = 0, character_set_results = utf16; USE information_schema; BEGIN'""";

    private static final String ODD_WRITES = """
            SET GLOBAL replica_exec_mode = IDEMPOTENT, GLOBAL replica_type_conversions = 'ALL_LOSSY,ALL_UNSIGNED',
              GLOBAL default_storage_engine = MyISAM, GLOBAL foreign_key_checks = OFF, GLOBAL unique_checks = OFF,
              GLOBAL auto_increment_increment = 7, GLOBAL auto_increment_offset = 3,
              GLOBAL explicit_defaults_for_timestamp = OFF, GLOBAL sql_generate_invisible_primary_key = ON,
              GLOBAL sql_require_primary_key = ON, GLOBAL binlog_row_image = MINIMAL,
              GLOBAL old_alter_table = ON, GLOBAL low_priority_updates = ON, GLOBAL max_binlog_cache_size = 32768""";

    private static final String ROWS = """
            USE %1$s;
            CREATE TABLE `a\\'b` (id INT AUTO_INCREMENT PRIMARY KEY, c CHAR(9), at TIMESTAMP NOT NULL, e ENUM('a'));
            CREATE TABLE keyless (c VARCHAR(9), parent INT, FOREIGN KEY (parent) REFERENCES `a\\'b` (id) ON DELETE CASCADE);
            INSERT INTO `a\\'b` (c, at) VALUES ('é ', '2020-01-01'), ('b', '2021-01-01'), ('c', '2022-01-01');
            INSERT INTO keyless VALUES ('x', 1), ('y', 2), ('z', NULL), ('z', NULL);
            UPDATE IGNORE `a\\'b` SET e = 'none' WHERE id = 1;
            UPDATE keyless SET c = 'w' WHERE parent IS NULL LIMIT 1;
            DELETE FROM `a\\'b` WHERE id = 2""";

    private final Topology servers = Topology.fresh();
    private final Server source = servers.source();
    private final Server target = servers.target();

    @ParameterizedTest
    @ValueSource(strings = {"rows", "sql"})
    void globalValuesReachNoSession(String writer) {
        // init_connect is not run for an administrator.
        for (Server server : List.of(source, target)) {
            server.runUnlogged("""
                    CREATE USER baton; GRANT ALL ON *.* TO baton; REVOKE SUPER, CONNECTION_ADMIN ON *.* FROM baton""");
        }
        List<String> both = List.of(
                "--source=" + source.url().replace("root", "baton"),
                "--target=" + target.url().replace("root", "baton"));
        List<String> run = with(both, "run", "--relay-dir=" + servers.newFolder(), "--writer=" + writer);
        source.run("CREATE DATABASE copied;" + ROWS.formatted("copied"));
        try (Session onSource = source.session();
                Session onTarget = target.session();
                OddGlobals unusedOnSource = new OddGlobals(onSource, ODD_SESSIONS);
                OddGlobals unusedOnTarget = new OddGlobals(onTarget, ODD_SESSIONS + ";" + ODD_WRITES)) {
            Baton.run(with(both, "check")).assertSuccess();
            Baton.catchUp(run).assertSuccess();
            onSource.run("CREATE DATABASE logged;" + ROWS.formatted("logged"));
            // Together they exceed the target's max_binlog_cache_size.
            onSource.run("CREATE TABLE wide (t TEXT);" + "INSERT INTO wide VALUES (REPEAT('x', 4000));".repeat(100));
            Baton.catchUp(run).assertSuccess();
            Baton.run(with(both, "verify")).assertSuccess();

            onTarget.run("INSERT INTO logged.`a\\'b` (id, at) VALUES (50, NOW())");
            onSource.run("INSERT INTO logged.`a\\'b` (id, at) VALUES (50, NOW())");
            Baton.catchUp(run).assertStopped("Duplicate entry for");
            onTarget.run("DELETE FROM logged.`a\\'b` WHERE id = 50");
            Baton.catchUp(run).assertSuccess();
        }
        target.dump().assertEqualTo(source.dump(), "The target differs");
    }

    private static List<String> with(List<String> servers, String... arguments) {
        return Stream.concat(Stream.of(arguments), servers.stream()).toList();
    }

    /** Undoes itself on the session that made it, since a new one could not. */
    private record OddGlobals(Session session, String script) implements AutoCloseable {
        OddGlobals {
            session.run(script);
        }

        @Override
        public void close() {
            session.run(script.replaceAll("(GLOBAL \\w+) = ('[^']*'|\\w+)", "$1 = DEFAULT"));
        }
    }

    @Test
    void aStatementIsNotRunUnderOtherArithmetic() {
        source.run(TABLE + "SET GLOBAL binlog_format = MIXED, GLOBAL div_precision_increment = 0");
        source.run("INSERT INTO app.t VALUES (1, LENGTH(1 / 3))");
        servers.catchUp().assertStopped("SET PERSIST div_precision_increment = 0");

        target.run("SET GLOBAL div_precision_increment = 0");
        servers.catchUp().assertSuccess();
        assertThat(target.value("SELECT v FROM app.t")).isEqualTo("1");
    }

    @Test
    void aTargetThatSkipsErrorsGetsNoRowImages() throws IOException {
        source.run(TABLE);
        try (Server skipping = Server.start("--replica-skip-errors=all");
                Proxy proxy = new Proxy(target)) {
            List<String> run = Topology.runCommand(source, skipping, servers.newFolder());
            List<String> both = List.of("--source=" + source.url(), "--target=" + skipping.url());
            assertThat(Baton.run(with(both, "check")).out()).contains("replica_skip_errors=ALL");
            Baton.run(with(both, "check", "--writer=rows")).assertStopped("replica_skip_errors=ALL");
            Baton.catchUp(Topology.runCommand(source, skipping, servers.newFolder(), "--writer=rows"))
                    .assertStopped("replica_skip_errors=ALL");

            // The target is replaced by that one while baton sends row images.
            Path relayDir = servers.newFolder();
            Baton.catchUp(run).assertSuccess();
            try (BatonProcess baton = BatonProcess.start(
                    "run",
                    "--source=" + source.url(),
                    "--target=" + proxy.url(),
                    "--relay-dir=" + relayDir,
                    "--start=earliest")) {
                target.awaitChangesOf(source);
                proxy.pointAt(skipping);
                proxy.cutAll();
                source.run("INSERT INTO app.t VALUES (1, 1), (2, 2), (3, 3)");
                Await.until("baton stops", () -> baton.log().contains("replica_skip_errors=ALL"));
            }

            skipping.run("INSERT INTO app.t VALUES (2, -1)");
            Baton.catchUp(run).assertStopped("1062");
            assertThat(skipping.value("SELECT * FROM app.t")).isEqualTo("2, -1");
        }
    }

    @Test
    void filtersAndSkippedDdlErrorsOfTheTargetsOwnReplicaDoNoHarm() {
        source.run(
                TABLE + "INSERT INTO app.t VALUES (1, 1), (2, 2); UPDATE app.t SET v = 3; DELETE FROM app.t LIMIT 1");
        try (Server former = Server.start(
                "--replica-skip-errors=ddl_exist_errors",
                "--replicate-do-db=other",
                "--replicate-wild-ignore-table=app.%",
                "--replicate-rewrite-db=app->other",
                "--binlog-do-db=other")) {
            Baton.catchUp(Topology.runCommand(source, former, servers.newFolder(), "--writer=rows"))
                    .assertSuccess();
            former.dump().assertEqualTo(source.dump(), "The target differs");
        }
    }

    @ParameterizedTest
    @CsvSource({"ADD CHECK (v < 100), 3819", "MODIFY v TINYINT, 1264", "ADD UNIQUE ((v > 0)), 1062"})
    void loadDataSkipsAndAltersNoRow(String change, String error) {
        String file = Session.quoteText(source.value("SELECT CONCAT(@@secure_file_priv, UUID())"));
        source.run(TABLE);
        servers.catchUp().assertSuccess();
        target.run("ALTER TABLE app.t " + change + "; SET GLOBAL local_infile = ON, GLOBAL max_error_count = 0");
        source.run("SELECT 1, 1 UNION ALL SELECT 2, 200 INTO OUTFILE " + file);
        source.run("SET binlog_format = STATEMENT; LOAD DATA INFILE " + file + " INTO TABLE app.t");

        servers.catchUp().assertStopped(error);
        assertThat(target.value("SELECT COUNT(*) FROM app.t")).isEqualTo("0");
    }
}
