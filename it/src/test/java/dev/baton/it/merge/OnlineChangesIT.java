package dev.baton.it.merge;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.List;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;

/** Each shard is altered through a copy of its own, and the shared table by one ALTER. */
class OnlineChangesIT extends OnShards {
    private static final String CHANGE = "ADD note INT DEFAULT 5 AFTER secret, MODIFY secret CHAR(9) DEFAULT 'SECRET'";
    private static final String GHOST_SWAP = "RENAME TABLE t TO _t_del, _t_gho TO t; DROP TABLE _t_del";

    @BeforeEach
    void createShards() {
        options.addAll(List.of(ORIGIN, "--ignore-column=shard_%.t.secret"));
        create(2, "id INT PRIMARY KEY, secret CHAR(6), n INT");
        on(1, "INSERT INTO t VALUES (1, 'SECRET', 1)");
        on(2, "INSERT INTO t VALUES (1, 'SECRET', 2)");
    }

    private static String ghost(String change) {
        return "CREATE TABLE _t_gho LIKE t; ALTER TABLE _t_gho " + change + "; ALTER TABLE _t_gho AUTO_INCREMENT = 9;"
                + " INSERT INTO _t_gho (id, secret, n) SELECT * FROM t";
    }

    @Test
    void theSwapBecomesTheAlterEvenAfterARestart() {
        on(1, ghost(CHANGE));
        catchUp("all").assertSuccess();
        assertThat(target.value("SELECT COUNT(*), SUM(INSTR(statement, 'SECRET')) FROM baton.shard_copy"))
                .isEqualTo("1, 0");
        assertThat(columns()).isEqualTo("id,n,origin");

        on(1, GHOST_SWAP + "; INSERT INTO t VALUES (2, 'SECRET', 6, 3)");
        on(2, "CREATE TABLE _t_new (id INT PRIMARY KEY, secret CHAR(6), n INT); ALTER TABLE _t_new " + CHANGE + """
                ; CREATE TRIGGER pt_osc_shard_2_t_ins AFTER INSERT ON t FOR EACH ROW
                  REPLACE INTO shard_2._t_new (id, secret, n) VALUES (NEW.id, NEW.secret, NEW.n);
                INSERT INTO t VALUES (2, 'SECRET', 4); INSERT IGNORE INTO _t_new (id, secret, n) SELECT * FROM t;
                RENAME TABLE t TO _t_old, _t_new TO t; DROP TABLE _t_old; INSERT INTO t VALUES (3, 'SECRET', 7, 5)""");
        catchUp("all").assertSuccess();

        assertThat(columns()).isEqualTo("id,note,n,origin");
        assertMerged(2, "id, note, n");
        assertThat(target.value("SELECT COUNT(*) FROM baton.shard_copy")).isEqualTo("0");
    }

    @Test
    void aCopyWhoseRowsNoAlterWouldGiveStops() {
        on(1, ghost("ADD at TIMESTAMP DEFAULT NOW()") + ";" + GHOST_SWAP);
        catchUp("all").assertStopped("shard_1._t_gho");
        assertThat(columns()).isEqualTo("id,n,origin");
    }

    @Test
    void aTableThatOnlyHasSuchANameStops() {
        on(1, "CREATE TABLE _t_new LIKE t; ALTER TABLE _t_new ADD note INT; RENAME TABLE t TO _t_old, _t_new TO t");
        catchUp("all").assertStopped("shard_1._t_new");
    }
}
