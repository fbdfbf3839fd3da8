package dev.baton.it.filters;

import static org.assertj.core.api.Assertions.assertThat;

import dev.baton.it.harness.Baton;
import dev.baton.it.harness.Dump;
import dev.baton.it.harness.NativeReplica;
import dev.baton.it.harness.Server;
import dev.baton.it.harness.Topology;
import java.util.ArrayList;
import java.util.List;
import org.junit.jupiter.api.Test;

class LowerCaseNamesIT {
    private static final List<String> RULES = List.of(
            "--replicate-rewrite-db=before->shop",
            "--replicate-ignore-table=SHOP.SKIPPED",
            "--replicate-wild-ignore-table=shop.CAF_");

    @Test
    void aTargetThatIgnoresCaseFoldsNamesAndRules() {
        Topology servers = Topology.fresh();
        servers.source().runUnlogged("CREATE DATABASE `Before`");
        servers.source().run("""
                CREATE DATABASE Shop;
                CREATE TABLE Shop.Orders (id INT PRIMARY KEY);
                CREATE TABLE Shop.Skipped (id INT PRIMARY KEY);
                CREATE TABLE Shop.CafÉ (id INT PRIMARY KEY);
                INSERT INTO Shop.Orders VALUES (1);
                INSERT INTO Shop.Skipped VALUES (1);
                INSERT INTO Shop.CafÉ VALUES (1);
                ALTER TABLE Shop.Orders ADD n INT;
                INSERT INTO Shop.Orders VALUES (2, 2);
                USE `Before`;
                CREATE TABLE Moved (id INT PRIMARY KEY);
                INSERT INTO Moved VALUES (3);
                SET binlog_format = STATEMENT;
                INSERT INTO Shop.Skipped VALUES (2);
                UPDATE Shop.Orders SET n = 1 WHERE id = 1""");
        List<String> serverOptions = new ArrayList<>(Topology.REPLICA_OPTIONS);
        serverOptions.add("--lower-case-table-names=1");

        try (Server target = Server.start(Topology.TARGET_SERIES, serverOptions)) {
            NativeReplica replica = new NativeReplica(target);
            replica.follow(servers.source(), RULES);
            replica.await(servers.source().position());
            Dump expected = target.dump();
            assertThat(target.value("SHOW TABLES FROM shop")).isEqualTo("moved; orders");

            for (String semantics : List.of("safe", "native")) {
                target.reset();
                List<String> command = servers.runCommand(servers.newFolder(), "--until-caught-up");
                command.replaceAll(option -> option.startsWith("--target=") ? "--target=" + target.url() : option);
                command.add("--semantics=" + semantics);
                command.addAll(RULES);
                Baton.run(command).assertSuccess();
                target.dump().assertEqualTo(expected, "under " + semantics + " semantics");
            }
        }
    }
}
