package dev.baton.it.check;

import static org.assertj.core.api.Assertions.assertThat;

import dev.baton.it.harness.Baton;
import dev.baton.it.harness.Server;
import dev.baton.it.harness.Topology;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

class DryRunIT {
    private final Topology servers = Topology.fresh();
    private final Server source = servers.source();
    private final Server target = servers.target();
    private final Path relayDir = servers.newFolder();

    @Test
    void foretellsWhatApplyDoesAndChangesNothing() throws IOException {
        String tables =
                "CREATE DATABASE app; CREATE TABLE app.log (a INT); CREATE TABLE app.t (id INT PRIMARY KEY, v %s)";
        source.runUnlogged(tables.formatted("INT UNSIGNED"));
        target.runUnlogged(tables.formatted("INT"));
        source.run("""
                USE app; INSERT INTO t VALUES (1, 1), (2, 2); INSERT INTO log VALUES (1);
                XA START 'a'; INSERT INTO t VALUES (3, 3); XA END 'a'; XA PREPARE 'a'; XA ROLLBACK 'a';
                XA START 'b'; DELETE FROM t WHERE id = 2; XA END 'b'; XA PREPARE 'b'; XA COMMIT 'b';
                SET binlog_transaction_compression = ON; UPDATE t SET v = 5; TRUNCATE t;
                INSERT INTO t VALUES (4, 4), (5, 3000000000), (6, 3000000001);
                ALTER TABLE t ADD w INT; INSERT INTO t VALUES (7, 7, 7); CREATE USER u IDENTIFIED BY 'secret'""");
        Baton.fetchAll(source, relayDir);
        Map<Path, String> files = files();

        String report =
                apply("--dry-run").assertStopped("--allow-loss=app.t.v").out().replaceAll(" +", " ");

        assertThat(report)
                .contains("0 already on the target, 3 filtered, 5 applied, 1 unchecked, 1 refused")
                .contains("applied 3 1 1 0 app.t\n", "refused 2 0 0 0 app.t\n", "unchecked 1 0 0 0 app.t (")
                .contains("filtered 1 0 0 0 app.log (--replicate-ignore-table=app.log)", "IDENTIFIED … (");
        String before = "--until-gtids=before:" + source.value("SELECT @@server_uuid") + ":9";
        assertThat(apply("--dry-run", before).assertSuccess().out()).contains("4 applied, 0 unchecked, 0 refused");
        assertThat(files()).isEqualTo(files);
        assertThat(target.position().gtids()).isEmpty();
        assertThat(target.records("SHOW DATABASES LIKE 'baton'")).isEmpty();

        apply("--until-caught-up").assertStopped("--allow-loss=app.t.v");
        assertThat(apply("--dry-run", "--allow-loss=app.t.v", "--json")
                        .assertSuccess()
                        .out())
                .contains("\"already_applied\" : 8", "\"refused\" : 0");
    }

    @Test
    void readsFilesAndFindsARefusedTypeAndAMissingTable() {
        source.runUnlogged("CREATE DATABASE app; CREATE TABLE app.t (a BIGINT); CREATE TABLE app.other (a INT)");
        target.runUnlogged("CREATE DATABASE app; CREATE TABLE app.t (a INT)");
        source.run("INSERT INTO app.t VALUES (1); INSERT INTO app.other VALUES (1)");
        Baton.fetchAll(source, relayDir);
        target.run("SET GLOBAL super_read_only = ON");

        Baton.run("apply", "--dry-run", "--target=" + target.url(), relayDir + "/default/relay.000001")
                .assertStopped("error 13146")
                .assertStopped("error 1146");
    }

    private Baton.Result apply(String... options) {
        List<String> arguments = new ArrayList<>(List.of(
                "apply", "--target=" + target.url(), "--relay-dir=" + relayDir, "--replicate-ignore-table=app.log"));
        arguments.addAll(List.of(options));
        return Baton.run(arguments);
    }

    private Map<Path, String> files() throws IOException {
        try (Stream<Path> paths = Files.walk(relayDir)) {
            return paths.collect(Collectors.toMap(
                    path -> path,
                    path -> path.toFile().length() + " bytes at "
                            + path.toFile().lastModified()));
        }
    }
}
