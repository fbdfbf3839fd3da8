package dev.baton.it.bench;

import dev.baton.it.harness.Server;
import dev.baton.it.harness.Session;
import java.util.Locale;

/** Transactions of one update and one insert, with statements among them that end a batch of rows. */
record SmallTransactions(Between between, int rows, int transactions) implements Load {
    enum Between {
        /** A CREATE TABLE, an INSERT and an ALTER TABLE. */
        DDL(100),
        /** An UPDATE in statement format. */
        STATEMENT(10);

        final int every;

        Between(int every) {
            this.every = every;
        }
    }

    @Override
    public String name() {
        return "small-with-%s-%d-%d".formatted(between.name().toLowerCase(Locale.ROOT), rows, transactions);
    }

    @Override
    public void prepare(Server source) {
        Clients.script(source, """
                CREATE TABLE accounts (id INT PRIMARY KEY, balance INT NOT NULL, note VARCHAR(64));
                CREATE TABLE entries (id INT PRIMARY KEY, account INT NOT NULL, note VARCHAR(64), KEY (account));
                INSERT INTO accounts SELECT n, 0, SHA2(n, 256) FROM\s""" + Clients.numbers(rows));
    }

    @Override
    public void run(Server source) {
        Clients.run(source, Clients.COUNT, transactions, (session, number, random) -> {
            int account = 1 + random.nextInt(rows);
            session.execute(
                    "BEGIN",
                    "UPDATE accounts SET balance = balance + 1 WHERE id = " + account,
                    "INSERT INTO entries VALUES (%d, %d, SHA2(id, 256))".formatted(number, account),
                    "COMMIT");
            if (number % between.every == 0) {
                switch (between) {
                    case DDL -> migrate(session, "step" + number);
                    case STATEMENT -> updateAsStatement(session, 1 + random.nextInt(rows));
                }
            }
        });
    }

    private static void migrate(Session session, String table) {
        session.execute(
                "CREATE TABLE " + table + " (id INT PRIMARY KEY, note VARCHAR(64))",
                "INSERT INTO " + table + " VALUES (1, 'first')",
                "ALTER TABLE " + table + " ADD COLUMN hits INT NOT NULL DEFAULT 0");
    }

    /** InnoDB refuses statement format under READ COMMITTED. */
    private static void updateAsStatement(Session session, int account) {
        session.execute(
                "SET binlog_format = 'STATEMENT', transaction_isolation = 'REPEATABLE-READ'",
                "UPDATE accounts SET balance = balance * 2 % 1000 WHERE id = " + account,
                "SET binlog_format = 'ROW', transaction_isolation = 'READ-COMMITTED'");
    }
}
