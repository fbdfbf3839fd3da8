package dev.baton.tools.check;

import dev.baton.applier.plan.types.TypeConversion;
import dev.baton.channel.checks.ChannelSetup;
import dev.baton.channel.checks.Finding;
import dev.baton.filters.TableName;
import dev.baton.tools.types.Hazard;
import dev.baton.tools.types.TypePair;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * What a check of one channel has found.
 *
 * @param findings those about the servers
 * @param replicaTypeConversions the least that the setting must hold for all tables
 */
public record CheckReport(
        String channel,
        String source,
        String target,
        boolean ok,
        String replicaTypeConversions,
        List<Finding> findings,
        List<Table> tables,
        int filteredTables) {

    /**
     * @param created whether the first copy would create it
     * @param masks what the target gets in place of the source's values, by column
     */
    public record Table(
            TableName source,
            TableName target,
            boolean created,
            List<Column> columns,
            Map<String, String> masks,
            List<Finding> findings) {}

    /**
     * A source's column.
     *
     * @param targetName that of the column which gets its values. It, the type and the verdict are null if none does
     * @param scan null unless its rows were read
     */
    public record Column(
            String name,
            String sourceType,
            @Nullable String targetName,
            @Nullable String targetType,
            TypePair.@Nullable Fit verdict,
            @Nullable TypeConversion needs,
            List<Hazard> hazards,
            @Nullable Scan scan) {}

    /**
     * @param baton the rows that baton would alter or stop at
     * @param mysql those that a native replica would
     */
    public record Scan(long rows, Hits baton, Hits mysql) {}

    /** @param keys those of the first few rows; in a table without a key, the column's values */
    public record Hits(long count, List<String> keys) {}

    public boolean coversAllTables() {
        return !tables.isEmpty() && tables.stream().noneMatch(table -> table.columns.isEmpty());
    }

    static CheckReport of(ChannelSetup setup, List<Finding> findings, List<Table> tables, int filtered) {
        Set<TypeConversion> needed = tables.stream()
                .flatMap(table -> table.columns.stream())
                .map(Column::needs)
                .filter(Objects::nonNull)
                .collect(Collectors.toSet());
        return new CheckReport(
                setup.options().channel(),
                setup.source().toString(),
                setup.target().toString(),
                all(findings, tables).noneMatch(Finding::fails),
                TypeConversion.text(needed),
                findings,
                tables,
                filtered);
    }

    static Stream<Finding> all(List<Finding> ofServers, List<Table> tables) {
        return Stream.concat(ofServers.stream(), tables.stream().flatMap(table -> table.findings.stream()));
    }
}
