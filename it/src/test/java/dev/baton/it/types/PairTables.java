package dev.baton.it.types;

import dev.baton.it.harness.Server;
import dev.baton.it.harness.Session;
import java.util.List;
import java.util.function.Function;

/** One server's tables for a list of pairs. They are made outside the binary log, and filled in order. */
record PairTables(Server server, List<TypePair> pairs) {
    static final String DATABASE = "types";

    static PairTables create(Server server, List<TypePair> pairs, Function<TypePair, String> type) {
        try (Session session = server.session()) {
            session.execute("SET sql_log_bin = 0", "CREATE DATABASE " + DATABASE);
            pairs.forEach(pair -> session.execute(pair.create(type.apply(pair))));
        }
        return new PairTables(server, pairs);
    }

    /** Inserts each pair's values in a transaction of their own. */
    void fill() {
        try (Session session = server.session()) {
            session.execute("SET sql_mode = 'ALLOW_INVALID_DATES', time_zone = '+00:00'");
            pairs.forEach(pair -> session.execute(pair.insert()));
        }
    }

    /** Where replication stands, looking from the given pair on. */
    int firstEmpty(int from) {
        int index = from;
        while (!server.value("SELECT COUNT(*) FROM " + pairs.get(index).name()).equals("0")) {
            index++;
        }
        return index;
    }

    /** Lets replication go on after it stopped at this pair. */
    void adoptSourceType(TypePair pair) {
        server.runUnlogged("DROP TABLE " + pair.name() + ";" + pair.create(pair.sourceType()));
    }

    List<String> stored() {
        try (Session session = server.session()) {
            session.execute("SET time_zone = '+00:00'");
            return pairs.stream().map(pair -> session.value(pair.select())).toList();
        }
    }
}
