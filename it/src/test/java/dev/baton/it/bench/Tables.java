package dev.baton.it.bench;

import dev.baton.it.harness.Server;
import dev.baton.it.harness.Session;
import java.util.List;
import java.util.Properties;

/** Reads all the tables of a load, which are too large for a dump. */
final class Tables {
    private Tables() {}

    static List<String> names(Server server) {
        try (Session session = server.session()) {
            return session.column("SHOW TABLES FROM " + Load.DATABASE);
        }
    }

    /** By table. Unlike CHECKSUM TABLE, it goes by values, so a widened column gives the same sum. */
    static Properties checksums(Server server) {
        Properties sums = new Properties();
        try (Session session = server.session()) {
            for (List<String> table : session.rows("""
                    SELECT table_name, GROUP_CONCAT('CRC32(IFNULL(`', column_name, '`, ''NULL''))' ORDER BY ordinal_position)
                    FROM information_schema.columns WHERE table_schema = '%s' GROUP BY table_name""".formatted(Load.DATABASE))) {
                String query = "SELECT COUNT(*), SUM(CRC32(CONCAT_WS(',', %s))) FROM %s.%s";
                sums.setProperty(
                        table.get(0), session.value(query.formatted(table.get(1), Load.DATABASE, table.get(0))));
            }
        }
        return sums;
    }

    /** Brings every index into the buffer pool. COUNT(*) would not, since it picks its own index. */
    static void warm(Server server) {
        try (Session session = server.session()) {
            for (List<String> index : session.rows("""
                    SELECT column_name, table_name, CONCAT('FORCE INDEX (`', index_name, '`)') FROM information_schema.statistics
                    WHERE table_schema = '%1$s' AND seq_in_index = 1
                    UNION ALL SELECT column_name, table_name, 'USE INDEX ()' FROM information_schema.columns
                    WHERE table_schema = '%1$s' AND ordinal_position = 1 AND column_key = ''""".formatted(Load.DATABASE))) {
                session.value("SELECT SUM(LENGTH(`%s`)) FROM %s.%s %s"
                        .formatted(index.get(0), Load.DATABASE, index.get(1), index.get(2)));
            }
        }
    }
}
