package dev.baton.it.bench;

import static dev.baton.it.bench.Clients.numbers;

import dev.baton.it.harness.Server;

/** The simple loads that sysbench does not have. */
final class Loads {
    private Loads() {}

    /** Another load, logged with only the key and the changed columns. */
    record MinimalImages(Load load) implements Load {
        @Override
        public String name() {
            return "minimal-" + load.name();
        }

        @Override
        public void prepare(Server source) {
            load.prepare(source);
        }

        @Override
        public void run(Server source) {
            source.run("SET GLOBAL binlog_row_image = 'MINIMAL'");
            load.run(source);
        }
    }

    /** A load whose log also creates and fills its tables, so that it needs no source to name their columns. */
    record FromNothing(Load load) implements Load {
        @Override
        public String name() {
            return "from-nothing-" + load.name();
        }

        @Override
        public void prepare(Server source) {}

        @Override
        public void run(Server source) {
            load.prepare(source);
            load.run(source);
        }
    }

    /** A sysbench load whose tables have four secondary indexes, not one. */
    record MoreIndexes(Sysbench load) implements Load {
        @Override
        public String name() {
            return "indexes-" + load.name();
        }

        @Override
        public void prepare(Server source) {
            load.prepare(source);
            for (String table : Tables.names(source)) {
                Clients.script(
                        source, "ALTER TABLE " + table + " ADD KEY (c(24)), ADD KEY (pad), ADD KEY (k, pad(12))");
            }
        }

        @Override
        public void run(Server source) {
            load.run(source);
        }
    }

    /** Single-row updates and deletes on a table with no index at all. */
    record Keyless(int rows, int changes) implements Load {
        @Override
        public String name() {
            return "keyless-" + rows + "-" + changes;
        }

        @Override
        public void prepare(Server source) {
            Clients.script(source, """
                    CREATE TABLE visits (visitor INT, hits INT, page VARCHAR(64));
                    INSERT INTO visits SELECT n, 0, SHA2(n, 256) FROM\s""" + numbers(rows));
        }

        @Override
        public void run(Server source) {
            Clients.run(source, 1, changes, (session, number, random) -> {
                String change = number % 3 == 0 ? "DELETE FROM visits" : "UPDATE visits SET hits = hits + 1";
                session.execute(change + " WHERE visitor = " + (1 + random.nextInt(rows)) + " LIMIT 1");
            });
        }
    }

    /** Multi-row inserts, each a transaction, into a table shaped like sysbench's. */
    record Bulk(int inserts, int rowsEach) implements Load {
        @Override
        public String name() {
            return "bulk-" + inserts + "x" + rowsEach;
        }

        @Override
        public void prepare(Server source) {
            Clients.script(
                    source, "CREATE TABLE items (id INT PRIMARY KEY, k INT, c CHAR(120), pad CHAR(60), KEY (k))");
        }

        @Override
        public void run(Server source) {
            String insert = "INSERT INTO items SELECT %d + n, FLOOR(RAND(%d) * 1e6), LEFT(SHA2(n, 512), 119),"
                    + " SHA2(-n, 224) FROM " + numbers(rowsEach);
            Clients.run(
                    source,
                    1,
                    inserts,
                    (session, number, random) -> session.execute(insert.formatted((number - 1) * rowsEach, number)));
        }
    }

    /** Rows of 1 MB, half BLOB and half JSON; a quarter of them are then rewritten. */
    record LargeRows(int rows) implements Load {
        private static final String BYTES = "REPEAT(RANDOM_BYTES(1024), 1024)";
        private static final String DOCUMENT =
                "(SELECT JSON_ARRAYAGG(JSON_OBJECT('n', n, 'text', HEX(RANDOM_BYTES(500)))) FROM " + numbers(1000)
                        + ")";

        @Override
        public String name() {
            return "large-rows-" + rows;
        }

        @Override
        public void prepare(Server source) {
            Clients.script(source, """
                    CREATE TABLE files (id INT PRIMARY KEY, body MEDIUMBLOB);
                    CREATE TABLE documents (id INT PRIMARY KEY, body JSON)""");
        }

        @Override
        public void run(Server source) {
            write(source, rows, "INSERT INTO %s SET body = %s, id = %d");
            write(source, rows / 4, "UPDATE %s SET body = %s WHERE id = %d");
        }

        private static void write(Server source, int count, String statement) {
            Clients.run(
                    source,
                    2,
                    count,
                    (session, id, random) -> session.execute(
                            id % 2 == 0
                                    ? statement.formatted("files", BYTES, id)
                                    : statement.formatted("documents", DOCUMENT, id)));
        }
    }

    /** Single-row transactions spread evenly over many tables. */
    record ManyTables(int tables, int transactions) implements Load {
        private static final int ROWS_EACH = 100;

        @Override
        public String name() {
            return "many-tables-" + tables + "-" + transactions;
        }

        @Override
        public void prepare(Server source) {
            Clients.run(
                    source,
                    2,
                    tables,
                    (session, table, random) -> session.execute(
                            "CREATE TABLE t%d (id INT PRIMARY KEY, hits INT, note VARCHAR(64))".formatted(table),
                            "INSERT INTO t%d SELECT -n, 0, SHA2(n, 256) FROM %s".formatted(table, numbers(ROWS_EACH))));
        }

        @Override
        public void run(Server source) {
            Clients.run(source, Clients.COUNT, transactions, (session, number, random) -> {
                int table = 1 + random.nextInt(tables);
                session.execute(
                        random.nextBoolean()
                                ? "INSERT INTO t%d VALUES (%d, 0, SHA2(id, 256))".formatted(table, number)
                                : "UPDATE t%d SET hits = hits + 1 WHERE id = -%d"
                                        .formatted(table, 1 + random.nextInt(ROWS_EACH)));
            });
        }
    }
}
