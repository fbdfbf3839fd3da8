package dev.baton.it.chaos;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;

/** Two tables of the source that are merged into one. */
final class ShardFaults {
    static final String ROUTE = "--route=bank.notes\\_%->bank.notes";
    static final String TABLES = """
            CREATE TABLE bank.notes_1 (id INT PRIMARY KEY, n VARCHAR(1)); CREATE TABLE bank.notes_2 LIKE bank.notes_1;
            CREATE TABLE bank.notebook (id INT PRIMARY KEY)""";

    private static final String COUNTS = "SELECT COUNT(*), (SELECT COUNT(*) FROM bank.notebook) FROM bank.notes";

    private ShardFaults() {}

    /** One shard changes a column first, so its transactions wait for the other. Another fault strikes meanwhile. */
    static String deferTransactions(Rig rig) throws IOException, InterruptedException {
        String before = rig.target.value(COUNTS);
        int id = Integer.parseInt(rig.source().value("SELECT COUNT(*) FROM bank.notebook"));
        String change = " MODIFY n " + (id % 2 == 0 ? "BIGINT" : "VARCHAR(9)");
        rig.source().run("ALTER TABLE bank.notes_1" + change);
        rig.source().run("""
                BEGIN; INSERT INTO bank.notes_1 VALUES (%1$d, 1); INSERT INTO bank.notebook VALUES (%1$d); COMMIT;
                UPDATE bank.notes_1 SET n = 12345 WHERE id = %1$d""".formatted(id));
        rig.awaitProgress();

        Fault other = Fault.strikeAnother(rig);
        rig.awaitProgress();
        assertThat(rig.target.value(COUNTS))
                .as("what has arrived of the deferred transactions")
                .isEqualTo(before);
        rig.await("they count as lag", () -> rig.baton().status().matches("(?s).*Lag_Ms: \\d{4}.*"));
        rig.source().run("ALTER TABLE bank.notes_2" + change);
        awaitMerged(rig);
        return other.name();
    }

    static void awaitMerged(Rig rig) {
        String rows = "SELECT id, n FROM bank.%s ORDER BY id";
        String wanted = rig.source().value(rows.formatted("notes_1"));
        rig.await(
                "the shards' rows arrive",
                () -> rig.target.value(rows.formatted("notes")).equals(wanted));
    }
}
