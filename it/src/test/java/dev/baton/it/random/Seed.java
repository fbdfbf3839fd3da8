package dev.baton.it.random;

import dev.baton.it.harness.NativeReplica;
import dev.baton.it.harness.Server;
import dev.baton.it.harness.Session;
import dev.baton.it.harness.Topology;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;

/** The trials of one seed. */
final class Seed {
    /** A batch that fails anywhere is replayed in order, which hides a wrong fold. So logs are short, and many. */
    private static final int ROUNDS = 5;

    private static final int PRIMARY_KEY_CHANCE = 75;

    private final long number;
    private final Dice dice;
    private final Topology servers;
    private final NativeReplica replica;

    Seed(long number, Topology servers, NativeReplica replica) {
        this.number = number;
        this.servers = servers;
        this.replica = replica;
        dice = new Dice(number);
        for (Server server : List.of(servers.source(), servers.target(), replica.server())) {
            server.runUnlogged("CREATE DATABASE app CHARACTER SET utf8mb4 COLLATE utf8mb4_0900_ai_ci");
        }
    }

    /** One long log of DML and DDL, for replicas that start equal to the source. */
    String checkEqualReplicas(int variant) throws IOException {
        String script;
        try (Session session = servers.source().session()) {
            session.execute("USE app");
            Transcript source = new Transcript(session);
            Schema schema = createTables(source, dice.between(2, 4), false, PRIMARY_KEY_CHANCE);
            Workload workload = new Workload(dice, new Dml(dice, schema.tables()), source, true);
            for (int boundedLog = dice.between(1, 4); boundedLog > 0; boundedLog--) {
                workload.run(dice.between(10, 90));
                schema.change();
            }
            workload.run(60);
            script = source.take();
        }
        return new Trial("seed" + number, options(variant, List.of()), script, true).check(servers, replica);
    }

    /** Short logs for replicas whose rows or constraints differ from the source's. Returns how each ended. */
    List<String> checkDriftedReplicas(List<String> mode) throws IOException {
        // After a skipped error MySQL drops the rest of the event, which only native semantics copy. Without a
        // primary key, which rows those are depends on the order of its scan.
        boolean skips = mode.contains(RandomIT.SKIP_ERRORS);
        int first = skips ? 2 : 0;
        List<String> outcomes = new ArrayList<>();
        try (Session sourceSession = unlogged(servers.source());
                Session replicaSession = unlogged(replica.server());
                Session targetSession = unlogged(servers.target())) {
            Transcript source = new Transcript(sourceSession);
            Schema schema = createTables(source, dice.between(1, 3), true, skips ? 100 : PRIMARY_KEY_CHANCE);
            String setup = source.take();
            replicaSession.run(setup);
            Transcript replicas = new Transcript(replicaSession);
            schema.replicaChanges().forEach(replicas::attempt);
            String ownSchema = replicas.take();
            targetSession.run(setup + ownSchema);
            Dml dml = new Dml(dice, schema.tables());
            for (int round = 1; round <= ROUNDS; round++) {
                refill(dml, source, replicas);
                String drifted = replicas.take();
                targetSession.run(drifted);
                String script = directive("setup", setup)
                        + directive("source", source.take())
                        + directive("replicas", ownSchema + drifted)
                        + writeShortLog(dml);
                Trial trial =
                        new Trial("seed" + number + "_" + round, options(dice.between(first, 3), mode), script, false);
                outcomes.add(trial.check(servers, replica));
                replica.server().run("STOP REPLICA; RESET REPLICA ALL");
                replica.server().resetLog();
                servers.source().resetLog();
            }
        }
        return outcomes;
    }

    private Schema createTables(Transcript source, int count, boolean drifts, int primaryKeyChance) {
        source.require(Workload.SESSION);
        source.require(Workload.OWN_TABLE);
        boolean hasVectors =
                servers.source().isAtLeast("9.0") && servers.target().isAtLeast("9.0");
        Schema schema = new Schema(dice, source, hasVectors, drifts, primaryKeyChance);
        for (int i = 0; i < count; i++) {
            schema.createTable();
        }
        return schema;
    }

    private void refill(Dml dml, Transcript source, Transcript replicas) {
        List<String> statements = new ArrayList<>(List.of(Workload.SESSION, "SET foreign_key_checks = 0"));
        dml.tables().forEach(table -> statements.add("DELETE FROM " + table.name));
        statements.add("SET foreign_key_checks = 1");
        dml.tables().forEach(table -> statements.add(dml.insert("INSERT IGNORE", table, dice.between(3, 10))));
        statements.forEach(source::attempt);
        statements.forEach(replicas::attempt);
        for (int count = dice.between(1, 3); count > 0; count--) {
            replicas.attempt(dml.drift());
        }
    }

    private String writeShortLog(Dml dml) {
        try (Session session = servers.source().session()) {
            session.execute("USE app");
            Transcript source = new Transcript(session);
            new Workload(dice, dml, source, false).run(dice.between(3, 16));
            return source.take();
        }
    }

    private static Session unlogged(Server server) {
        Session session = server.session();
        session.execute("USE app", "SET sql_log_bin = 0");
        return session;
    }

    private static String directive(String name, String script) {
        return "-- @" + name + " " + script.strip().replace("\n", "\n--   ") + "\n";
    }

    private static List<String> options(int variant, List<String> mode) {
        List<String> options = new ArrayList<>(mode);
        options.add(variant % 2 == 0 ? "--writer=rows" : "--writer=sql");
        options.add(variant < 2 ? "--semantics=safe" : "--semantics=native");
        return options;
    }
}
