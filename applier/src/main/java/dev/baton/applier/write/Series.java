package dev.baton.applier.write;

import dev.baton.applier.schema.TableDefinition;
import dev.baton.applier.write.batch.Write;
import dev.baton.filters.TableName;
import java.util.ArrayList;
import java.util.Collection;
import java.util.HashMap;
import java.util.List;
import java.util.Map;

/** Transactions that follow each other, and must each commit alone, since each keeps its source's GTID. */
final class Series {
    /** Fewer are not worth a connection that holds their definitions. */
    static final int SHORTEST = 4;

    /** Someone else's DDL on one of its tables waits for its end. */
    static final int LONGEST = 500;

    /** What a batch takes beyond its rows. */
    private static final int BATCH_WEIGHT = 4 << 10;

    private final List<Submission> transactions = new ArrayList<>();
    private final Map<TableName, TableDefinition> tables = new HashMap<>();
    private long weight;

    void add(Submission transaction, List<Write> steps) {
        transactions.add(transaction);
        weight += BATCH_WEIGHT + transaction.batch().weight();
        for (Write step : steps) {
            if (step instanceof Write.Rows rows) {
                tables.putIfAbsent(rows.run().table().name(), rows.run().table().definition());
            }
        }
    }

    List<Submission> transactions() {
        return transactions;
    }

    /** Those to which it writes rows, as they were planned. */
    Collection<TableDefinition> tables() {
        return tables.values();
    }

    long weight() {
        return weight;
    }
}
