package dev.baton.it.chaos;

import static org.assertj.core.api.Assertions.assertThat;

import dev.baton.it.harness.Server;
import dev.baton.it.harness.Session;
import dev.baton.it.harness.SqlFailure;
import java.time.Duration;
import java.util.List;
import java.util.Random;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.concurrent.locks.LockSupport;
import java.util.concurrent.locks.ReentrantLock;
import java.util.function.Consumer;
import java.util.function.Supplier;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** A live load on which a lost, repeated or half-applied transaction shows, and a reader that watches the target. */
final class Bank implements AutoCloseable {
    static final Pattern DDL = Pattern.compile("(ALTER|RENAME|CREATE) TABLE");

    private static final int ACCOUNTS = 20;
    /** Enough for a first copy to take many chunks. */
    private static final int VAULTS = 300;

    private static final int TRANSFERS_PER_DDL = 30;

    /** The teller waits at this backlog, so that a slow machine can still catch up. */
    private static final int MAX_LEAD = 40;

    private static final int TURNS_PER_TRANSFER_IN_COPY = 10;
    private static final Duration PACE = Duration.ofMillis(20);
    /** While a fault waits for transfers. */
    private static final Duration HURRIED_PACE = Duration.ofMillis(2);

    private static final String COUNT = "SELECT SUM(debits) FROM bank.accounts";

    /** No money is lost, and the ledger has one line for each transfer that the accounts have counted. */
    private static final String AUDIT = "SELECT SUM(balance), SUM(debits), (SELECT COUNT(*) FROM bank.ledger),"
            + " (SELECT SUM(visits) FROM bank.vaults) FROM bank.accounts";

    private final Random random;
    private final Clerk teller;
    private final Clerk auditor;

    private volatile boolean auditing;
    private Set<String> outOfStep = Set.of();
    private Consumer<Session> furtherAudit = session -> {};
    private volatile int arrived;
    private volatile int made;
    private volatile int wanted;
    private volatile boolean ddlWanted;
    private final AtomicInteger memoWanted = new AtomicInteger();
    private int changes;
    private int turns;

    Bank(Supplier<Server> source, Server target, long seed) {
        random = new Random(seed);
        source.get().run("""
                CREATE DATABASE bank; USE bank;
                CREATE TABLE accounts (id INT PRIMARY KEY, balance INT NOT NULL DEFAULT 0, debits INT DEFAULT 0);
                CREATE TABLE ledger (payer INT, payee INT, amount INT, memo MEDIUMBLOB);
                CREATE TABLE shift (n INT);
                CREATE TABLE next_shift (n INT);
                CREATE TABLE vaults (id INT PRIMARY KEY, visits INT DEFAULT 0);
                INSERT INTO vaults (id)
                WITH RECURSIVE n (i) AS (SELECT 0 UNION ALL SELECT i + 1 FROM n WHERE i + 1 < %d) SELECT i FROM n;
                INSERT INTO accounts (id) SELECT id FROM vaults WHERE id < %d
                """.formatted(VAULTS, ACCOUNTS));
        teller = new Clerk(source, this::work);
        auditor = new Clerk(() -> target, this::audit);
    }

    /** Once the target has the bank. */
    void startAuditing() {
        auditing = true;
    }

    /** The reader also runs this, in place of the one given before. */
    void alsoAudit(Consumer<Session> audit) {
        auditor.inTurn(() -> furtherAudit = audit);
    }

    void endFurtherAudit() {
        alsoAudit(session -> {});
    }

    /** The reader expects nothing of these tables, which are damaged or under repair. */
    void setOutOfStep(String... tables) {
        auditor.inTurn(() -> outOfStep = Set.of(tables));
    }

    /** How many transfers the reader last saw on the target. Fails if it ever saw a state that the source never had. */
    int arrived() {
        teller.rethrow();
        auditor.rethrow();
        return arrived;
    }

    /** How many the teller knows to be committed. */
    int made() {
        return made;
    }

    static int transfersOn(Server server) {
        return Integer.parseInt(server.value(COUNT));
    }

    static int transfersOn(Session session) {
        return Integer.parseInt(session.value(COUNT));
    }

    /** So many more are made whatever the backlog. Returns how many there then are. */
    int requestTransfers(int count) {
        wanted = made + count;
        return wanted;
    }

    /** A schema change follows the next transfer. */
    void requestDdl() {
        ddlWanted = true;
    }

    /** The next transfer carries so many bytes. */
    void requestMemo(int bytes) {
        memoWanted.set(bytes);
    }

    void dismissTeller() {
        teller.dismiss();
    }

    void withoutTeller(Runnable action) {
        teller.without(action);
    }

    /** The target may go back in time meanwhile. */
    void withoutAuditor(Runnable action) {
        auditor.without(() -> {
            action.run();
            arrived = 0;
        });
    }

    private void audit(Session session) {
        if (auditing) {
            List<String> sums = session.rows(AUDIT).get(0);
            if (!outOfStep.contains("accounts")) {
                assertThat(sums.get(0)).as("the sum of all balances").isEqualTo("0");
                assertThat(sums.get(2)).as("the lines in the ledger").isEqualTo(sums.get(1));
            }
            if (!outOfStep.contains("vaults")) {
                assertThat(sums.get(3)).as("the visits to the vaults").isEqualTo(sums.get(1));
            }
            int count = Integer.parseInt(sums.get(1));
            assertThat(count).as("the transfers on the target").isGreaterThanOrEqualTo(arrived);
            arrived = count;
            furtherAudit.accept(session);
        }
    }

    private void work(Session session) {
        // During a first copy nothing shows the backlog, so the teller goes slowly.
        boolean rests = auditing ? made - arrived >= MAX_LEAD : ++turns % TURNS_PER_TRANSFER_IN_COPY != 0;
        if (rests && made >= wanted && !ddlWanted) {
            return;
        }
        transfer(session);
        if (ddlWanted || made % TRANSFERS_PER_DDL == 0) {
            ddlWanted = false;
            session.run("USE bank;" + schemaChange(changes++));
        }
    }

    /** Only the teller may call this, or whoever works {@link #withoutTeller}. */
    void transfer(Session session) {
        session.run("""
                USE bank; BEGIN;
                UPDATE accounts SET balance = balance - %3$d, debits = debits + 1 WHERE id = %1$d;
                INSERT INTO ledger (payer, payee, amount, memo) VALUES (%1$d, %2$d, %3$d, REPEAT('m', %4$d));
                UPDATE accounts SET balance = balance + %3$d WHERE id = %2$d;
                UPDATE vaults SET visits = visits + 1 WHERE id = %5$d;
                COMMIT""".formatted(
                        random.nextInt(ACCOUNTS),
                        random.nextInt(ACCOUNTS),
                        random.nextInt(5),
                        memoWanted.getAndSet(0),
                        random.nextInt(VAULTS)));
        made = transfersOn(session);
    }

    /** Each is valid whether or not a crash has taken the ones before it, and shows if it runs twice or never. */
    private static String schemaChange(int number) {
        return switch (number % 4) {
            case 0 -> "DROP TABLE IF EXISTS report; CREATE TABLE report SELECT * FROM accounts";
            case 1 ->
                "INSERT INTO shift (n) VALUES (" + number + ");"
                        + "RENAME TABLE shift TO away, next_shift TO shift, away TO next_shift";
            case 2 -> "ALTER TABLE shift ADD COLUMN c" + number + " INT, ALGORITHM = COPY";
            default -> "ALTER TABLE ledger ADD COLUMN c" + number + " INT";
        };
    }

    /** Ends the load and the reader. */
    @Override
    public void close() {
        teller.open = false;
        auditor.dismiss();
        teller.dismiss();
    }

    /** Repeats a step on a server that may crash, or be exchanged. */
    private final class Clerk {
        private final ReentrantLock turn = new ReentrantLock(true);
        private final Supplier<Server> server;
        private final Consumer<Session> step;
        private final CompletableFuture<Void> done;
        private @Nullable Session session;
        private volatile boolean open = true;

        Clerk(Supplier<Server> server, Consumer<Session> step) {
            this.server = server;
            this.step = step;
            done = CompletableFuture.runAsync(this::repeat, task -> new Thread(task, "clerk").start());
        }

        private void repeat() {
            while (open) {
                inTurn(this::tryStep);
                LockSupport.parkNanos(made < wanted ? HURRIED_PACE.toNanos() : PACE.toNanos());
            }
            inTurn(this::hangUp);
        }

        private void tryStep() {
            try {
                session = session == null ? server.get().session() : session;
                step.accept(session);
            } catch (SqlFailure failure) {
                hangUp();
                if (!Rig.isConnectionLoss(failure)) {
                    throw failure;
                }
            }
        }

        private void hangUp() {
            if (session != null) {
                session.close();
                session = null;
            }
        }

        void without(Runnable action) {
            inTurn(() -> {
                hangUp();
                action.run();
            });
        }

        void inTurn(Runnable action) {
            turn.lock();
            try {
                action.run();
            } finally {
                turn.unlock();
            }
        }

        void dismiss() {
            open = false;
            done.join();
        }

        void rethrow() {
            if (done.isCompletedExceptionally()) {
                done.join();
            }
        }
    }
}
