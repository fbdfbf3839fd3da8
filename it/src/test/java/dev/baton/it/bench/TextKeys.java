package dev.baton.it.bench;

import dev.baton.it.harness.Server;

/** Text primary keys, a unique key, a foreign key, generated columns and CHECK constraints. */
record TextKeys(int users, int transactions) implements Load {
    @Override
    public String name() {
        return "text-keys-" + users + "-" + transactions;
    }

    @Override
    public void prepare(Server source) {
        Clients.script(source, """
                CREATE TABLE users (
                  id CHAR(32) PRIMARY KEY, email VARCHAR(100) NOT NULL UNIQUE, credit INT NOT NULL CHECK (credit >= 0),
                  domain VARCHAR(100) AS (SUBSTRING_INDEX(email, '@', -1)) VIRTUAL);
                CREATE TABLE purchases (
                  id CHAR(32) PRIMARY KEY, user CHAR(32) NOT NULL, quantity INT NOT NULL CHECK (quantity > 0),
                  price DECIMAL(8, 2) NOT NULL, total DECIMAL(12, 2) AS (quantity * price) STORED,
                  FOREIGN KEY (user) REFERENCES users (id));
                INSERT INTO users (id, email, credit)
                SELECT LEFT(SHA2(n, 256), 32), CONCAT('user', n, '@example.com'), 0 FROM\s""" + Clients.numbers(users));
    }

    @Override
    public void run(Server source) {
        Clients.run(source, Clients.COUNT, transactions, (session, number, random) -> {
            String user = key(1 + random.nextInt(users));
            String change = number % 5 == 0 ? "email = 'moved" + number + "@example.org'" : "credit = credit + 1";
            session.execute("BEGIN", "UPDATE users SET " + change + " WHERE id = " + user);
            if (number % 7 == 0) {
                user = key(users + number);
                session.execute("INSERT INTO users (id, email, credit) VALUES (%s, 'new%d@example.net', 0)"
                        .formatted(user, number));
            }
            session.execute(
                    "INSERT INTO purchases (id, user, quantity, price) VALUES (%s, %s, %d, %d.99)"
                            .formatted(key(-number), user, 1 + random.nextInt(9), random.nextInt(100)),
                    "COMMIT");
        });
    }

    private static String key(int number) {
        return "LEFT(SHA2(" + number + ", 256), 32)";
    }
}
