package dev.baton.it.faults;

import static org.assertj.core.api.Assertions.assertThat;

import dev.baton.it.harness.Baton;
import dev.baton.it.harness.BatonProcess;
import dev.baton.it.harness.Server;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;

/** A rule that matches nothing must not let through what was to stay behind. */
class UnmatchedRulesIT extends OnSharedServers {
    private static final String RULE = "--ignore-column=d.users.email";
    private static final String USERS = "CREATE DATABASE d; CREATE TABLE d.users (id INT PRIMARY KEY, email TEXT);";

    @BeforeEach
    void fill() {
        source.logRowMetadata("FULL");
        source.run(USERS + "INSERT INTO d.users VALUES (1, 'SECRET')");
    }

    private static Baton.Result catchUp(List<String> command, String... more) {
        List<String> all = new ArrayList<>(command);
        all.addAll(List.of(more));
        return Baton.catchUp(all);
    }

    private void assertNoEmailArrived() {
        assertThat(target.records("SELECT * FROM d.users"))
                .singleElement()
                .satisfies(row -> assertThat(row.get("email")).isNull());
    }

    @Test
    void aSlipIsRefusedWithTheNearestName() {
        String[][] slips = {
            {"--ignore-column=d.user.email", "Did you mean d.users?"},
            {"--ignore-column=e.users.email", "Did you mean d.users?"},
            {"--ignore-column=d.Users.email", "Did you mean d.users?"},
            {"--ignore-column=d.%.emial", "Did you mean email?"},
            {"--ignore-column=\u00A0d.users.email", "<U+00A0>d.users"},
            {"--keep-rows=d.user: id > 1", "Did you mean d.users?"},
            {"--keep-rows=d.users: id > 1 OR NOT emal = ''", "Did you mean email?"},
            {"--ignore-events=d.usres:delete", "Did you mean d.users?"},
            {"--replicate-ignore-table=\u00A0d.users", "<U+00A0>d.users"}
        };
        for (String[] slip : slips) {
            link.catchUp(slip[0]).assertStopped(slip[1]);
            Baton.run("check", "--source=" + source.url(), "--target=" + target.url(), slip[0])
                    .assertStopped(slip[1]);
        }
        Baton.Result stray = link.catchUp("--semantics=native", "--keep-rows=defualt:d.users: id > 1");
        assertThat(stray.exitStatus()).isEqualTo(2);
        assertThat(stray.err()).contains("defualt");
        assertThat(target.value("SHOW DATABASES")).isEqualTo("information_schema; mysql; performance_schema; sys");
    }

    @Test
    void aTableMayGoButANewRuleMustMatch() {
        link.catchUp(RULE).assertSuccess();
        assertNoEmailArrived();
        source.run("DROP TABLE d.users");
        link.catchUp(RULE).assertSuccess();
        link(source, target).catchUp(RULE).assertSuccess();
        link.catchUp(RULE, "--ignore-column=d.orders.card").assertStopped("--expect-table=d.orders");
        link.catchUp(RULE, "--ignore-column=d.orders.card", "--expect-table=d.orders")
                .assertSuccess();
    }

    @Test
    void aSharedRuleNeedMatchInOneChannel() {
        Server other = servers.nativeReplica().server();
        other.logRowMetadata("FULL");
        other.run("CREATE DATABASE e; CREATE TABLE e.t (id INT PRIMARY KEY)");
        link.catchUp("--source=other=" + other.url(), "--ignore-events=other:d.users:delete")
                .assertStopped("matches no table");
        link.catchUp("--source=other=" + other.url(), RULE).assertSuccess();
        assertNoEmailArrived();
    }

    @Test
    void anAccountThatSeesNoTablesGoesByTheTarget() {
        source.runUnlogged("CREATE USER repl; GRANT REPLICATION SLAVE, REPLICATION CLIENT ON *.* TO repl");
        target.run(USERS);
        List<String> run = List.of(
                "run",
                "--source=" + source.url().replace("root", "repl"),
                "--target=" + target.url(),
                "--relay-dir=" + servers.newFolder(),
                "--start=latest");
        catchUp(run, "--ignore-column=d.users.emial").assertStopped("Did you mean email?");
        catchUp(run, "--ignore-column=d.user.email").assertStopped("Did you mean d.users?");
        catchUp(run, RULE).assertSuccess();
    }

    @Test
    void applyGoesByTheLog() {
        Path folder = servers.newFolder();
        Baton.fetchAll(source, folder);
        List<String> apply = List.of("apply", "--target=" + target.url());
        catchUp(apply, "--relay-dir=" + folder, "--ignore-column=d.user.email").assertStopped("Did you mean d.users?");
        catchUp(apply, folder.resolve("default/relay.000001").toString(), "--ignore-column=d.users.mial")
                .assertStopped("matches no column");
        catchUp(apply, "--relay-dir=" + folder, RULE).assertSuccess();
        assertNoEmailArrived();
    }

    @Test
    void anIncludeRuleShowsItsOddLetters() throws IOException {
        Path folder = Files.createDirectories(servers.newFolder());
        Path config = Files.writeString(folder.resolve("my.cnf"), "[baton]\nreplicate-do-db =\u00A0d\n");
        try (BatonProcess baton = link.start("--config=" + config, "--start=copy", "--until-caught-up")) {
            baton.await().assertSuccess();
            assertThat(baton.log()).contains("'<U+00A0>d' matches no table", "Did you mean d?", "no table to copy");
        }
    }
}
