package dev.baton.it.types;

import static org.assertj.core.api.Assertions.assertThat;

import dev.baton.it.harness.BatonProcess;
import dev.baton.it.harness.Server;
import dev.baton.it.harness.Session;
import dev.baton.it.harness.Topology;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Someone alters the target while baton runs. */
class AlteredTargetIT {
    private final Topology servers = Topology.fresh();
    private final Server source = servers.source();
    private final Server target = servers.target();

    @ParameterizedTest
    @ValueSource(strings = {"rows", "sql"})
    void theNextRowIsConvertedForTheNewDefinition(String writer) {
        source.run("CREATE DATABASE app; CREATE TABLE app.t (id INT PRIMARY KEY, v TEXT CHARSET latin1)");
        try (BatonProcess baton = BatonProcess.start(servers.runCommand(servers.newFolder(), "--writer=" + writer));
                Session altering = target.session()) {
            source.run("INSERT INTO app.t VALUES (1, _latin1 X'61E962')");
            target.awaitChangesOf(source);

            // The row is planned while the table is still latin1, and written once it is not.
            altering.run("LOCK TABLES app.t WRITE");
            source.run("INSERT INTO app.t VALUES (2, _latin1 X'61E962')");
            target.awaitValue(
                    "SELECT COUNT(*) FROM information_schema.PROCESSLIST WHERE STATE LIKE '%metadata lock'", "1");
            altering.run("ALTER TABLE app.t MODIFY v TEXT CHARSET utf8mb4; UNLOCK TABLES");
            target.awaitChangesOf(source);

            assertThat(target.value("SELECT HEX(v) FROM app.t WHERE id = 2")).isEqualTo("61C3A962");
            baton.terminate().assertSuccess();
        }
    }
}
