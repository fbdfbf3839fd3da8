package dev.baton.it.operating;

import static org.assertj.core.api.Assertions.assertThat;

import dev.baton.channel.status.ChannelState;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class FailedRowIT extends OnAReplica {
    private static final String TABLES = """
            USE app;
            CREATE TABLE person (id INT PRIMARY KEY, mail VARCHAR(40) UNIQUE, secret VARCHAR(9));
            CREATE TABLE visit (id INT PRIMARY KEY, person INT, FOREIGN KEY (person) REFERENCES person (id));
            CREATE TABLE line (a INT, b VARCHAR(9));
            INSERT INTO person VALUES (1, 'a', 'hush'), (2, 'b', 'hush'); INSERT INTO line VALUES (1, 'hush')""";

    @ParameterizedTest
    @CsvSource(delimiter = '|', quoteCharacter = '"', textBlock = """
            rows | DELETE FROM person WHERE id = 2 | UPDATE person SET secret = 'x' | The target has no row with id=2.
            sql  | DELETE FROM person WHERE id = 2 | INSERT INTO person (id) VALUES (0); DELETE FROM person | The target has no row with id=2.
            rows | UPDATE line SET b = 'other' | DELETE FROM line | The nearest differs in b.
            rows | INSERT INTO person VALUES (9, 'zoë', 'hush') | INSERT INTO person VALUES (3, 'c', ''), (4, 'zoë', 'hush') | a row with mail='zoë' already, which differs from the source's in id.
            sql  | INSERT INTO person VALUES (3, 'c', 'hush') | INSERT INTO person VALUES (3, 'c', 'hush') | a row with id=3 already, which equals the source's.
            rows | DELETE FROM person WHERE id = 2 | INSERT INTO visit VALUES (5, 1), (6, 2) | The row with id=6 has person=2, which the target's app.person lacks.
            sql  | INSERT INTO visit VALUES (5, 2) | DELETE FROM person | The row with id=2 still has rows in the target's app.visit.
            """)
    void aStopNamesTheRowByItsKeyAlone(String writer, String onTarget, String onSource, String expected) {
        source.run(TABLES);
        catchUp().assertSuccess();
        target.run("USE app; " + onTarget);
        source.run("USE app; BEGIN; " + onSource + "; COMMIT");

        assertThat(catchUp("--writer=" + writer).assertStopped(expected).err()).doesNotContain("hush");
    }

    @Test
    void theValueOfAMaskedColumnIsNotShown() {
        String mask = "--mask-column=app.person.mail:'x'";
        source.run("CREATE TABLE app.person (id INT PRIMARY KEY, mail VARCHAR(40))");
        catchUp(mask).assertSuccess();
        target.run("INSERT INTO app.person VALUES (1, 'y')");
        source.run("INSERT INTO app.person VALUES (1, 'hush')");

        assertThat(catchUp(mask)
                        .assertStopped("id=1 already, which differs from the source's in mail.")
                        .err())
                .doesNotContain("hush");
    }

    @Test
    void setChangesTheAnswerToErrorsWithNoRestart() {
        start();
        awaitCaughtUp();
        target.run("INSERT INTO app.t VALUES (1), (2), (3)");
        insert(1, 1);
        awaitSql(ChannelState.STOPPED);
        steer("set", "--replica-skip-errors=1062");
        steer("resume");
        awaitCaughtUp();

        steer("set", "--replica-skip-errors=default", "--replica-exec-mode=IDEMPOTENT");
        insert(2, 2);
        awaitCaughtUp();

        steer("set", "--clear");
        insert(3, 3);
        assertThat(awaitSql(ChannelState.STOPPED).sql().error().message()).contains("id=3");
    }
}
