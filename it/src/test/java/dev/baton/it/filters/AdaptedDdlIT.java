package dev.baton.it.filters;

import static org.assertj.core.api.Assertions.assertThat;

import dev.baton.it.harness.Baton;
import java.io.IOException;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Migrations on a source of which the target has only a part. */
class AdaptedDdlIT {
    private static final String SCHEMA = """
            CREATE TABLE p (id INT PRIMARY KEY); INSERT INTO p VALUES (1);
            CREATE TABLE t (id INT PRIMARY KEY, secret VARCHAR(9) DEFAULT 'SECRET', a INT, p INT, KEY (a, secret),
              CHECK (secret <> 'SECRET0'), CONSTRAINT to_p FOREIGN KEY (p) REFERENCES p (id));
            INSERT INTO t VALUES (1, 'SECRET1', 1, 1);
            CREATE VIEW on_p AS SELECT * FROM p;
            CREATE VIEW on_secret AS SELECT id, secret s FROM t WHERE secret = 'SECRET1';
            CREATE VIEW on_view AS SELECT id FROM on_secret WHERE s = 'SECRET2';
            CREATE VIEW open AS SELECT id, a FROM t;
            CREATE TRIGGER fills BEFORE INSERT ON t FOR EACH ROW SET NEW.secret = 'SECRET3';
            CREATE TRIGGER counts BEFORE INSERT ON t FOR EACH ROW FOLLOWS fills SET NEW.a = NEW.a + 1""";

    private final FilteredChannel channel =
            new FilteredChannel("--ignore-column=d.t.secret%", "--replicate-ignore-table=d.p");

    @ParameterizedTest
    @ValueSource(booleans = {true, false})
    void theCopyAndTheLogLeaveOutTheSameAndLaterDdlGoesThrough(boolean copied) throws IOException {
        if (!copied) {
            channel.after("CREATE TABLE first (id INT)", "--expect-table=d.t").assertSuccess();
        }
        channel.after(SCHEMA + "; DROP TABLE IF EXISTS first").assertSuccess();
        assertThat(channel.objects()).isEqualTo("open; t");
        assertThat(channel.target.value(
                        "SELECT INDEX_NAME FROM information_schema.STATISTICS WHERE TABLE_SCHEMA = 'd' ORDER BY 1"))
                .isEqualTo("PRIMARY; to_p");
        assertThat(channel.target.value(
                        "SELECT TRIGGER_NAME FROM information_schema.TRIGGERS WHERE TRIGGER_SCHEMA = 'd'"))
                .isEqualTo("counts");

        channel.after("""
                ALTER TABLE t ADD b INT AFTER secret, ADD secret2 INT DEFAULT 7, MODIFY secret VARCHAR(90) DEFAULT 'SECRET4';
                CREATE UNIQUE INDEX both_of ON t (b, secret); ALTER TABLE t RENAME INDEX both_of TO two;
                INSERT INTO t (id, a, p, b) VALUES (2, 2, 1, 2);
                ALTER TABLE t DROP FOREIGN KEY to_p, DROP CHECK t_chk_1; DROP INDEX two ON t;
                ALTER VIEW on_p AS SELECT 1 one; ALTER VIEW open AS SELECT secret FROM t;
                DROP VIEW on_view, on_secret; DROP TRIGGER fills;
                ALTER TABLE t DROP secret, DROP secret2; INSERT INTO t VALUES (3, 4, 5, 6)""").assertSuccess();

        assertThat(channel.objects()).isEqualTo("on_p; t");
        assertThat(channel.target.value("SELECT * FROM d.t")).isEqualTo(channel.source.value("SELECT * FROM d.t"));
        channel.assertNeverGot("SECRET");
    }

    @Test
    void checkNamesWhatTheCopyWillLeaveOut() {
        channel.source.run("USE d;" + SCHEMA);
        String[] omissions = {
            "index a of d.t", "constraint to_p of d.t", "view d.on_p", "view d.on_view", "trigger d.fills"
        };
        assertThat(Baton.run(channel.command("check")).assertSuccess().out()).contains(omissions);
        assertThat(channel.after("DO 0").assertSuccess().out()).contains(omissions);
    }
}
