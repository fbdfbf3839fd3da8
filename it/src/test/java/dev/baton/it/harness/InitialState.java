package dev.baton.it.harness;

import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;

/** The accounts and settings that a server started with, and the way back to them. */
record InitialState(Set<String> accounts, Set<List<String>> settings) {
    private static final String ACCOUNTS = "SELECT CONCAT(QUOTE(user), '@', QUOTE(host)) FROM mysql.user";
    private static final String SETTINGS =
            "SHOW GLOBAL VARIABLES WHERE Variable_name NOT IN ('gtid_executed', 'gtid_purged', 'gtid_owned')";

    static InitialState of(Session session) {
        return new InitialState(Set.copyOf(session.column(ACCOUNTS)), Set.copyOf(session.rows(SETTINGS)));
    }

    static void stopReplicating(Session session, Server server) {
        if (server.isAtLeast("8.0") && !session.rows("SHOW REPLICA STATUS").isEmpty()) {
            session.execute("STOP REPLICA", "RESET REPLICA ALL");
        }
    }

    void restore(Session session, Server server) {
        stopReplicating(session, server);
        endOtherConnections(session);
        restoreSettings(session);
        for (Map<String, String> xa : session.records("XA RECOVER CONVERT XID")) {
            String hex = xa.get("data").substring("0x".length());
            int split = 2 * Integer.parseInt(xa.get("gtrid_length"));
            session.execute("XA ROLLBACK X'%s', X'%s', %s"
                    .formatted(hex.substring(0, split), hex.substring(split), xa.get("formatID")));
        }
        session.execute("SET foreign_key_checks = 0");
        for (String database : session.column("SHOW DATABASES")) {
            if (!DumpReader.SYSTEM_DATABASES.contains(database)) {
                session.execute("DROP DATABASE " + Session.quoteName(database));
            }
        }
        for (String account : session.column(ACCOUNTS)) {
            if (!accounts.contains(account)) {
                session.execute("DROP USER " + account);
            }
        }
        session.execute(server.resetLogSql());
    }

    private static void endOtherConnections(Session session) {
        String others = "SELECT id FROM information_schema.processlist"
                + " WHERE id <> CONNECTION_ID() AND user NOT IN ('event_scheduler', 'system user')";
        Await.until("other connections have ended", () -> {
            List<String> ids = session.column(others);
            ids.forEach(id -> session.kill("CONNECTION", id));
            return ids.isEmpty();
        });
    }

    private void restoreSettings(Session session) {
        Set<List<String>> changed = new HashSet<>(settings);
        session.rows(SETTINGS).forEach(changed::remove);
        for (List<String> setting : changed) {
            String value = setting.get(1);
            session.execute("SET GLOBAL %s = %s"
                    .formatted(setting.get(0), value.matches("-?[\\d.]+") ? value : Session.quoteText(value)));
        }
    }
}
