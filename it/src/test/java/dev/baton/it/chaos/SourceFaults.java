package dev.baton.it.chaos;

import dev.baton.io.Folders;
import dev.baton.it.harness.Dump;
import dev.baton.it.harness.NativeReplica;
import dev.baton.it.harness.Server;
import java.io.IOException;

/** The source becomes another server, or loses part of its log. */
final class SourceFaults {
    private static final String PURGED = "error 1236(?s).*no longer has the logs";

    private SourceFaults() {}

    static String failOver(Rig rig) throws IOException {
        String variant = rig.pick("caught up", "behind", "behind, relay folder lost");
        if (variant.startsWith("behind")) {
            fallBehind(rig);
        }
        rig.bank.withoutTeller(() -> {
            rig.syncSpare();
            rig.promoteSpare();
            rig.baton().toSource.pointAt(rig.source());
        });
        if (variant.endsWith("lost")) {
            loseRelayFolder(rig);
            rig.baton().start();
        }
        return variant;
    }

    static String failOverToPurgedLogs(Rig rig) {
        fallBehind(rig);
        rig.syncSpare();
        rig.spare().purgeLogs();
        return refuses(rig, rig.spare(), PURGED);
    }

    static String failOverToLaggard(Rig rig) {
        rig.syncSpare();
        rig.awaitProgress();
        return refuses(rig, rig.spare(), "lacks transactions that baton has received");
    }

    /** With GTIDs, the spare would be a rightful successor. */
    static String anotherServer(Rig rig) {
        return refuses(rig, rig.hasGtids ? rig.target : rig.spare(), "is now another server");
    }

    /** The source's name comes to lead to a server that does not log the bank. That is told before all else. */
    static String sourceStopsLogging(Rig rig) {
        String option = rig.pick("--binlog-do-db=other", "--log-slave-updates=OFF");
        try (Server successor = Server.start(option)) {
            if (option.endsWith("OFF")) {
                new NativeReplica(successor).pointAt(rig.spare(), "");
            }
            return option + ", " + refuses(rig, successor, "so its binlog lacks");
        }
    }

    private static String refuses(Rig rig, Server wrong, String cause) {
        rig.baton().toSource.pointAt(wrong);
        rig.awaitStop(cause);
        rig.baton().toSource.pointAt(rig.source());
        rig.baton().start();
        return rig.hasGtids ? "by GTID" : "by position";
    }

    static void fallBehind(Rig rig) {
        rig.baton().toSource.refuse();
        rig.awaitTransfers(5);
    }

    private static void loseRelayFolder(Rig rig) throws IOException {
        rig.baton().kill();
        Folders.delete(rig.baton().folder());
    }

    /** A statement that purges only logs that nobody needs any more. */
    static String harmlessPurge(Rig rig) {
        rig.source().run("FLUSH BINARY LOGS");
        String file = rig.source().position().file();
        rig.syncSpare();
        rig.awaitTransfers(1);
        rig.awaitProgress();
        return "PURGE BINARY LOGS TO '" + file + "'";
    }

    /** From this there is no way back, so it ends a run. The teller must be at rest, and the target is to stay as it is. */
    static String loseLog(Rig rig) throws IOException {
        String variant = rig.pick("purged", "lost", "reset");
        Server source = rig.source();
        String kept = source.position().gtids();
        rig.transfer(3);
        rig.awaitAll();
        Dump before = rig.target.dump();
        boolean folderLost = rig.random.nextBoolean();
        rig.baton().toSource.refuse();
        if (folderLost) {
            loseRelayFolder(rig);
        }
        if (variant.equals("purged")) {
            rig.transfer(3);
            source.purgeLogs();
        } else {
            // Within one second, two files of one name look alike.
            int next = variant.equals("lost")
                    ? Integer.parseInt(source.position().file().replaceAll("\\D", "")) + 1
                    : 1;
            source.run("DO SLEEP(1);" + source.resetLogSql() + " TO " + next + "; SET GLOBAL gtid_purged = '" + kept
                    + "'");
            rig.transfer(rig.pick(1, 10));
        }
        rig.baton().toSource.open();
        if (folderLost) {
            rig.baton().start();
        }
        rig.awaitStop(variant.equals("purged") ? PURGED : "error 1236|does not belong to the log");
        rig.target.dump().assertEqualTo(before, "The target has changed");
        return variant + (folderLost ? ", relay folder lost" : "");
    }
}
