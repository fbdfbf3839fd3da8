package dev.baton.it.copy;

import dev.baton.it.harness.Background;
import dev.baton.it.harness.Numbers;
import dev.baton.it.harness.Server;
import dev.baton.it.harness.Session;
import dev.baton.it.harness.SqlFailure;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Random;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.locks.LockSupport;
import java.util.function.IntSupplier;

/** A database with keys of several kinds, and writers that change it in ways which a wrong copy would not survive. */
final class Shop implements AutoCloseable {
    static final int ROWS = 1000;
    static final String CUSTOMERS_AND_ORDERS = """
            CREATE DATABASE shop; USE shop;
            CREATE TABLE customers (id INT PRIMARY KEY, code INT UNIQUE, balance INT NOT NULL, notes JSON);
            CREATE TABLE orders (id INT PRIMARY KEY, customer INT, total DECIMAL(8, 2), KEY (customer),
                FOREIGN KEY (customer) REFERENCES customers (id) ON DELETE CASCADE ON UPDATE CASCADE);
            """;

    private static final int DUPLICATE_KEY = 1062;

    private final List<CompletableFuture<Void>> writers = new ArrayList<>();
    private volatile boolean open = true;

    /** Each writer keeps to rows of its own, so any error but a duplicate key is baton's doing. */
    Shop(Server source, int writerCount, Duration pace) {
        for (int number = 0; number < writerCount; number++) {
            Session session = source.session();
            Random random = new Random(number);
            int own = number;
            IntSupplier id = () -> random.nextInt(ROWS / writerCount) * writerCount + own;
            writers.add(Background.run(() -> write(session, random, id, pace)));
        }
    }

    static void create(Server source) {
        source.run(CUSTOMERS_AND_ORDERS + """
                CREATE TABLE tags (name VARCHAR(20) PRIMARY KEY, uses INT);
                CREATE TABLE ledger (customer INT, amount INT);
                CREATE TABLE sessions (id INT PRIMARY KEY, hits INT);
                INSERT INTO customers SELECT n, n, 0, JSON_OBJECT('n', n) FROM %1$s;
                INSERT INTO orders SELECT n, n, n / 4 FROM %1$s;
                INSERT INTO tags SELECT CONCAT(ELT(n %% 3 + 1, 'a', 'É', 'z'), n), 0 FROM %1$s;
                INSERT INTO ledger SELECT n %% 7, 1 FROM %1$s;
                INSERT INTO sessions SELECT n, 0 FROM %1$s
                """.formatted(Numbers.upTo(ROWS)));
    }

    private void write(Session session, Random random, IntSupplier id, Duration pace) {
        try (session) {
            session.run("USE shop; SET SESSION TRANSACTION ISOLATION LEVEL READ COMMITTED");
            while (open) {
                List<String> statements = new ArrayList<>(List.of(
                        "INSERT INTO ledger VALUES (%1$d, 1)",
                        "UPDATE sessions SET hits = hits + 1 WHERE id = %1$d",
                        "UPDATE customers SET balance = balance + 1 WHERE id = %1$d",
                        switch (random.nextInt(5)) {
                            case 0 -> "DELETE FROM customers WHERE id = %2$d";
                            case 1 -> "INSERT INTO customers VALUES (%2$d, NULL, 0, '[]')";
                            case 2 -> "UPDATE customers SET id = %2$d WHERE id = %1$d";
                            case 3 ->
                                "UPDATE tags SET name = 'e%1$d', uses = uses + 1 WHERE name IN ('a%1$d', 'z%1$d')";
                            default -> "UPDATE orders SET total = total + 1 WHERE id = %2$d AND id = customer";
                        }));
                Collections.shuffle(statements, random);
                int first = id.getAsInt();
                int second = id.getAsInt();
                session.execute("BEGIN");
                statements.forEach(sql -> run(session, sql.formatted(first, second)));
                session.execute("COMMIT");
                LockSupport.parkNanos(pace.toNanos());
            }
        }
    }

    private static void run(Session session, String sql) {
        try {
            session.execute(sql);
        } catch (SqlFailure failure) {
            if (failure.errorNumber() != DUPLICATE_KEY) {
                throw failure;
            }
        }
    }

    /** Ends the load, and fails if a writer did. */
    @Override
    public void close() {
        open = false;
        writers.forEach(CompletableFuture::join);
    }
}
