package dev.baton.it.chaos;

import static org.assertj.core.api.Assertions.assertThat;

import dev.baton.it.harness.Session;
import java.util.List;
import java.util.Random;
import java.util.stream.Collectors;

/**
 * A load whose transactions seldom share a row, so that nothing but the order of baton's commits keeps them in order.
 * Each moves some of the stock and writes a numbered receipt.
 */
final class Depot {
    static final int BUFFER_POOL = 8 << 20;

    private static final int STOCK = 16_000;
    private static final String AUDIT = "SELECT COUNT(*), COALESCE(MAX(id), 0), COALESCE(SUM(moves), 0),"
            + " (SELECT COALESCE(SUM(moves), 0) FROM depot.stock WHERE moves > 0) FROM depot.receipts";

    private final Rig rig;
    private int made;
    private volatile int arrived;

    Depot(Rig rig) {
        this.rig = rig;
        rig.source().run("""
                CREATE DATABASE depot; USE depot;
                CREATE TABLE stock (id INT PRIMARY KEY, moves INT NOT NULL DEFAULT 0, KEY (moves));
                CREATE TABLE receipts (id INT PRIMARY KEY, moves INT NOT NULL);
                SET cte_max_recursion_depth = %1$d;
                INSERT INTO stock (id)
                WITH RECURSIVE n (i) AS (SELECT 0 UNION ALL SELECT i + 1 FROM n WHERE i + 1 < %1$d) TABLE n
                """.formatted(STOCK));
        rig.awaitProgress();
        rig.bank.alsoAudit(this::audit);
    }

    /** Columns that only the target has make the stock twice as large as its buffer pool. */
    void outgrowBufferPool() {
        rig.target.runUnlogged("ALTER TABLE depot.stock ADD a BINARY(255) DEFAULT '', ADD b BINARY(255) DEFAULT '',"
                + " ADD c BINARY(255) DEFAULT '', ADD d BINARY(255) DEFAULT '', FORCE");
    }

    void move(int transactions, int rowsEach) {
        try (Session session = rig.source().session()) {
            for (int i = 0; i < transactions; i++) {
                String ids = new Random(rig.random.nextLong())
                        .ints(0, STOCK)
                        .distinct()
                        .limit(rowsEach)
                        .mapToObj(Integer::toString)
                        .collect(Collectors.joining(", "));
                session.execute(
                        "BEGIN",
                        "UPDATE depot.stock SET moves = moves + 1 WHERE id IN (" + ids + ")",
                        "INSERT INTO depot.receipts VALUES (" + ++made + ", " + rowsEach + ")",
                        "COMMIT");
            }
        }
    }

    boolean hasArrived() {
        return arrived == made;
    }

    private void audit(Session session) {
        List<String> sums = session.rows(AUDIT).get(0);
        assertThat(sums.get(1))
                .as("the last receipt, with none missing before it")
                .isEqualTo(sums.get(0));
        assertThat(sums.get(3)).as("the moves of the stock").isEqualTo(sums.get(2));
        int count = Integer.parseInt(sums.get(0));
        assertThat(count).as("the receipts on the target").isGreaterThanOrEqualTo(arrived);
        arrived = count;
    }

    /** Waits until all has arrived, compares, and drops the tables. */
    void finish() {
        rig.await("all receipts arrive", this::hasArrived);
        String moved = "SELECT id, moves FROM depot.stock WHERE moves > 0 ORDER BY id";
        assertThat(rig.target.value(moved)).isEqualTo(rig.source().value(moved));
        rig.bank.endFurtherAudit();
        rig.source().run("DROP DATABASE depot");
    }
}
