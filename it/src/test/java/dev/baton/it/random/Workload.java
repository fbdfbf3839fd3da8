package dev.baton.it.random;

/** Runs random transactions on the source, under random logging settings. */
final class Workload {
    /** Makes the same statements give the same rows on every server, and in a replay. */
    static final String SESSION = "SET time_zone = '+00:00', timestamp = 1700000000,"
            + " sql_mode = 'STRICT_ALL_TABLES,ALLOW_INVALID_DATES,NO_AUTO_VALUE_ON_ZERO'";

    static final String OWN_TABLE = "CREATE TABLE xa_marks (n INT)";

    private final Dice dice;
    private final Dml dml;
    private final Transcript source;
    private final boolean undoesXa;
    private int transactions;

    /**
     * @param undoesXa whether a prepared XA transaction may roll back. A native replica stops at a bad row in it,
     *     while baton, which writes at XA COMMIT, never meets that row.
     */
    Workload(Dice dice, Dml dml, Transcript source, boolean undoesXa) {
        this.dice = dice;
        this.dml = dml;
        this.source = source;
        this.undoesXa = undoesXa;
        source.require(SESSION);
        source.require("SET GLOBAL binlog_row_metadata = " + dice.pick("FULL", "MINIMAL"));
        changeSettings();
    }

    void run(int count) {
        for (int i = 0; i < count; i++) {
            transactions++;
            if (dice.percent(3)) {
                changeSettings();
            }
            if (dice.percent(60)) {
                change();
            } else if (dice.percent(90)) {
                source.require("BEGIN");
                fillTransaction();
                source.require(dice.percent(95) ? "COMMIT" : "ROLLBACK");
            } else {
                runXa();
            }
        }
    }

    private void changeSettings() {
        source.require("""
                SET binlog_row_image = %s, binlog_row_value_options = '%s', binlog_transaction_compression = %s,\
                 foreign_key_checks = %s, timestamp = %d""".formatted(
                        dice.pick("FULL", "FULL", "MINIMAL", "NOBLOB"),
                        dice.maybe(40, "PARTIAL_JSON"),
                        dice.percent(20),
                        dice.percent(85),
                        1_700_000_000 + transactions));
    }

    private void change() {
        dml.next().forEach(source::attempt);
    }

    private void fillTransaction() {
        boolean saved = false;
        for (int count = dice.between(1, 5); count > 0; count--) {
            change();
            if (dice.percent(10)) {
                source.require(saved ? "ROLLBACK TO s" : "SAVEPOINT s");
                saved = true;
            }
        }
    }

    private void runXa() {
        String id = " 'x" + transactions + "'";
        source.require("XA START" + id);
        // A native replica stops with error 3898 at an XA transaction that has no rows.
        source.require("INSERT INTO xa_marks VALUES (" + transactions + ")");
        fillTransaction();
        source.require("XA END" + id);
        if (dice.percent(25)) {
            source.require("XA COMMIT" + id + " ONE PHASE");
            return;
        }
        source.require("XA PREPARE" + id);
        source.require((!undoesXa || dice.percent(75) ? "XA COMMIT" : "XA ROLLBACK") + id);
    }
}
