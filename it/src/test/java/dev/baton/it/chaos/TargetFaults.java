package dev.baton.it.chaos;

import static org.assertj.core.api.Assertions.assertThat;

import dev.baton.it.harness.Session;
import dev.baton.it.harness.SqlFailure;
import dev.baton.lab.sandbox.Installation;
import dev.baton.lab.sandbox.Programs;
import java.io.IOException;
import java.time.Duration;
import java.util.List;

/** What other users of the target do. */
final class TargetFaults {
    private static final int DEADLOCK = 1213;
    private static final int LOCK_WAIT_TIMEOUT = 1205;
    private static final String OTHERS =
            "SELECT COUNT(*) FROM information_schema.processlist WHERE id <> CONNECTION_ID() AND ";

    private TargetFaults() {}

    /** Takes the checkpoint and the accounts in the other order. It may miss, or be the victim itself. */
    static String deadlock(Rig rig) {
        try (Session rival = rig.target.session()) {
            rival.run("CREATE TEMPORARY TABLE bank.weight (n INT)");
            rig.await("baton is the victim of a deadlock", () -> {
                try {
                    rival.run("""
                            BEGIN; INSERT INTO bank.weight
                            WITH RECURSIVE n (i) AS (SELECT 0 UNION ALL SELECT i + 1 FROM n WHERE i < 900) SELECT i FROM n;
                            SELECT * FROM baton.checkpoint FOR UPDATE; DO SLEEP(0.1);
                            SELECT * FROM bank.accounts FOR UPDATE""");
                } catch (SqlFailure failure) {
                    assertThat(failure.errorNumber()).isIn(DEADLOCK, LOCK_WAIT_TIMEOUT);
                }
                rival.run("ROLLBACK; DO SLEEP(0.05)");
                return rig.newLog().contains("Deadlock found");
            });
        }
        return "";
    }

    static String lockWait(Rig rig) {
        rig.target.run("SET GLOBAL innodb_lock_wait_timeout = 1");
        rig.baton().toTarget.cutAll();
        try (Session rival = rig.target.session()) {
            rival.run("SET innodb_lock_wait_timeout = 50; BEGIN; SELECT * FROM baton.checkpoint FOR UPDATE");
            rig.awaitLog("Lock wait timeout");
        }
        rig.target.run("SET GLOBAL innodb_lock_wait_timeout = DEFAULT");
        return "";
    }

    static String readOnly(Rig rig) {
        if (rig.random.nextBoolean()) {
            rig.bank.requestDdl();
        }
        rig.dawdle(Duration.ofMillis(40));
        rig.target.run("SET GLOBAL super_read_only = ON");
        rig.awaitLog("read-only");
        rig.target.run("SET GLOBAL read_only = OFF");
        return "";
    }

    /** The trigger makes money, which the reader would see. Row images do not fire it, and the SQL writer stops. */
    static String trigger(Rig rig) {
        rig.target.runUnlogged(
                "CREATE TRIGGER bank.mint BEFORE UPDATE ON bank.accounts FOR EACH ROW SET NEW.balance = NEW.balance + 1");
        boolean stops = rig.options().contains("--writer=sql");
        if (stops) {
            rig.awaitStop("has triggers on the target");
        } else {
            rig.awaitProgress();
        }
        rig.target.runUnlogged("DROP TRIGGER bank.mint");
        if (stops) {
            rig.baton().start();
        }
        return stops ? "stopped" : "";
    }

    /** With mysqldump. baton cannot reach the target meanwhile, and the source may be idle afterwards. */
    static String restore(Rig rig) throws IOException {
        String backup = dump(rig);
        rig.bank.requestDdl();
        rig.awaitTransfers(20);
        rig.awaitProgress();
        String variant = rig.pick("running", "idle", "killed");
        if (variant.equals("idle")) {
            rig.bank.withoutTeller(() -> {
                rig.awaitAll();
                load(rig, backup);
                rig.awaitAll();
            });
            return variant;
        }
        if (variant.equals("killed")) {
            rig.baton().kill();
        }
        load(rig, backup);
        if (!rig.baton().isStarted()) {
            rig.baton().start();
        }
        return variant;
    }

    static String dump(Rig rig) throws IOException {
        return Programs.run(List.of(
                Installation.find().program("mysqldump").toString(),
                "--no-defaults",
                "--user=root",
                "--host=" + rig.target.host(),
                "--port=" + rig.target.port(),
                "--lock-all-tables",
                "--add-drop-database",
                "--hex-blob",
                "--set-gtid-purged=ON",
                "--databases",
                "bank",
                "baton"));
    }

    static void load(Rig rig, String backup) {
        rig.baton().toTarget.refuse();
        rig.bank.withoutAuditor(() -> {
            rig.target.awaitValue(OTHERS + "user = 'root'", "0");
            rig.target.resetLog();
            rig.target.run(backup.replaceAll("(?m)^Warning: .*", ""));
        });
        rig.baton().toTarget.open();
    }
}
