package dev.baton.it.bench;

import static dev.baton.it.bench.Clients.numbers;

import dev.baton.it.harness.Server;
import dev.baton.it.harness.Session;
import java.util.Random;
import java.util.StringJoiner;

/**
 * A shop with foreign keys, secondary unique keys and string keys. Of ten transactions, five place an order, two pay
 * one, and one each ships an order, cancels one and signs up a customer.
 */
record OrderEntry(int customers, int products, int transactions) implements Load {
    private static final int CYCLE = 10;
    private static final int ORDERS_PER_CYCLE = 5;
    private static final int MOST_LINES = 5;

    @Override
    public String name() {
        return "order-entry-" + customers + "-" + products + "-" + transactions;
    }

    @Override
    public void prepare(Server source) {
        Clients.script(source, """
                CREATE TABLE customers (id INT PRIMARY KEY, email VARCHAR(80) NOT NULL UNIQUE, name VARCHAR(60),
                  balance DECIMAL(12, 2) NOT NULL DEFAULT 0);
                CREATE TABLE products (sku VARCHAR(20) PRIMARY KEY, title VARCHAR(80), stock INT NOT NULL);
                CREATE TABLE orders (id BIGINT PRIMARY KEY, reference CHAR(16) NOT NULL UNIQUE, customer INT NOT NULL,
                  state ENUM('new', 'paid', 'shipped') NOT NULL, placed DATETIME(3) NOT NULL,
                  FOREIGN KEY (customer) REFERENCES customers (id));
                CREATE TABLE order_lines (order_id BIGINT, sku VARCHAR(20), quantity INT, price DECIMAL(8, 2),
                  PRIMARY KEY (order_id, sku), FOREIGN KEY (order_id) REFERENCES orders (id) ON DELETE CASCADE,
                  FOREIGN KEY (sku) REFERENCES products (sku));
                CREATE TABLE payments (token CHAR(32) PRIMARY KEY, order_id BIGINT NOT NULL UNIQUE, amount DECIMAL(10, 2),
                  FOREIGN KEY (order_id) REFERENCES orders (id));
                INSERT INTO customers SELECT n, CONCAT(LEFT(SHA2(n, 256), 16), '@example.com'), CONCAT('Customer ', n), 0 FROM %s;
                INSERT INTO products SELECT CONCAT('SKU-', n), SHA2(n, 256), 1000000 FROM %s
                """.formatted(numbers(customers), numbers(products)));
    }

    @Override
    public void run(Server source) {
        Clients.run(source, Clients.COUNT, transactions / CYCLE, (session, cycle, random) -> {
            int first = cycle * ORDERS_PER_CYCLE;
            for (int order = first; order < first + ORDERS_PER_CYCLE; order++) {
                place(session, order, random);
            }
            pay(session, first);
            pay(session, first + 1);
            session.execute(
                    "UPDATE orders SET state = 'shipped' WHERE id = " + first,
                    "DELETE FROM orders WHERE id = " + (first + 2),
                    "INSERT INTO customers VALUES (%d, CONCAT(LEFT(SHA2(id, 256), 16), '@example.com'), 'New', 0)"
                            .formatted(customers + cycle));
        });
    }

    /** Locks products in order of number, and before their foreign key does, so that clients never deadlock. */
    private void place(Session session, int order, Random random) {
        session.execute(
                "BEGIN",
                "INSERT INTO orders VALUES (%d, LEFT(SHA2(id, 256), 16), %d, 'new', NOW(3))"
                        .formatted(order, 1 + random.nextInt(customers)));
        StringJoiner lines = new StringJoiner(", ", "INSERT INTO order_lines VALUES ", "");
        for (int product : random.ints(1 + random.nextInt(MOST_LINES), 1, products + 1)
                .sorted()
                .distinct()
                .toArray()) {
            session.execute("UPDATE products SET stock = stock - 2 WHERE sku = 'SKU-" + product + "'");
            lines.add("(%d, 'SKU-%d', 2, 9.95)".formatted(order, product));
        }
        session.execute(lines.toString(), "COMMIT");
    }

    private static void pay(Session session, int order) {
        session.execute(
                "BEGIN",
                "INSERT INTO payments VALUES (LEFT(SHA2(-%1$d, 256), 32), %1$d, 19.90)".formatted(order),
                "UPDATE orders JOIN customers ON customers.id = customer SET state = 'paid', balance = balance + 19.90"
                        + " WHERE orders.id = " + order,
                "COMMIT");
    }
}
