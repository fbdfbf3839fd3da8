package dev.baton.it.faults;

import static org.assertj.core.api.Assertions.assertThat;

import dev.baton.it.harness.Server;
import dev.baton.it.harness.Session;
import java.time.Duration;
import java.util.List;
import java.util.Random;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.locks.LockSupport;

/** A live load on which a lost, repeated or half-applied transaction shows, and a reader that watches the target. */
final class Bank implements AutoCloseable {
    private static final int ACCOUNTS = 20;
    private static final int TRANSFERS_PER_DDL = 40;
    /** The teller waits at this backlog, so that a slow machine can still catch up. */
    private static final int MAX_LEAD = 200;

    private static final Duration PACE = Duration.ofMillis(5);

    /** No money is lost, and the ledger has one line for each transfer that the accounts have counted. */
    private static final String AUDIT =
            "SELECT SUM(balance), SUM(debits), (SELECT COUNT(*) FROM bank.ledger) FROM bank.accounts";

    private final List<CompletableFuture<Void>> workers;
    private volatile boolean open = true;
    private volatile int arrived;
    private int made;

    /** The target must have what {@link #create} has made. */
    Bank(Server source, Server target, long seed) {
        Session teller = source.session();
        Session auditor = target.session();
        Random random = new Random(seed);
        workers = List.of(repeat(teller, () -> work(teller, random)), repeat(auditor, () -> audit(auditor)));
    }

    static void create(Server source) {
        source.run("""
                CREATE DATABASE bank; USE bank;
                CREATE TABLE accounts (id INT PRIMARY KEY, balance INT NOT NULL DEFAULT 0, debits INT DEFAULT 0);
                CREATE TABLE ledger (payer INT, payee INT, amount INT);
                CREATE TABLE shift (n INT); CREATE TABLE next_shift (n INT);
                INSERT INTO accounts (id)
                  WITH RECURSIVE n (i) AS (SELECT 0 UNION ALL SELECT i + 1 FROM n WHERE i + 1 < %d) SELECT i FROM n
                """.formatted(ACCOUNTS));
    }

    private CompletableFuture<Void> repeat(Session session, Runnable step) {
        Runnable loop = () -> {
            try (session) {
                while (open) {
                    step.run();
                    LockSupport.parkNanos(PACE.toNanos());
                }
            }
        };
        return CompletableFuture.runAsync(loop, task -> new Thread(task).start());
    }

    private void audit(Session auditor) {
        List<String> sums = auditor.rows(AUDIT).get(0);
        assertThat(sums.get(0)).as("the sum of all balances").isEqualTo("0");
        assertThat(sums.get(2)).as("the lines in the ledger").isEqualTo(sums.get(1));
        arrived = Integer.parseInt(sums.get(1));
    }

    private void work(Session teller, Random random) {
        if (made - arrived >= MAX_LEAD) {
            return;
        }
        int round = made++;
        int payer = random.nextInt(ACCOUNTS);
        int payee = random.nextInt(ACCOUNTS);
        int amount = random.nextInt(5);
        teller.run("""
                USE bank; BEGIN;
                UPDATE accounts SET balance = balance - %3$d, debits = debits + 1 WHERE id = %1$d;
                INSERT INTO ledger VALUES (%1$d, %2$d, %3$d);
                UPDATE accounts SET balance = balance + %3$d WHERE id = %2$d;
                COMMIT""".formatted(payer, payee, amount));
        if (round % TRANSFERS_PER_DDL == 0) {
            teller.run(
                    switch (round / TRANSFERS_PER_DDL % 3) {
                        case 0 -> "CREATE TABLE report_" + round + " SELECT * FROM accounts";
                        case 1 ->
                            "INSERT INTO shift (n) VALUES (" + round + ");"
                                    + "RENAME TABLE shift TO away, next_shift TO shift, away TO next_shift";
                        default -> "ALTER TABLE shift ADD COLUMN c" + round + " INT";
                    });
        }
    }

    /** Ends the load, and fails if the reader ever saw a state that the source never had. */
    @Override
    public void close() {
        open = false;
        workers.forEach(CompletableFuture::join);
    }
}
