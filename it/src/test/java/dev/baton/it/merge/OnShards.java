package dev.baton.it.merge;

import static org.assertj.core.api.Assertions.assertThat;

import dev.baton.it.harness.Baton;
import dev.baton.it.harness.Server;
import dev.baton.it.harness.Topology;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Collectors;
import java.util.stream.IntStream;

/** Databases {@code shard_1} and so on of the shared source, each with a table {@code t} that goes to {@code shop.t}. */
abstract class OnShards {
    static final String ROUTE = "--route=shard_%.t->shop.t";
    static final String ORIGIN = "--source-column=origin";
    static final String APPLIED = "--in-doubt=applied";

    final Topology servers = Topology.fresh();
    final Server source = servers.source();
    final Server target = servers.target();
    final Path relayDir = servers.newFolder();

    /** For every run of the test. */
    final List<String> options = new ArrayList<>(List.of(ROUTE, "--start=earliest"));

    /** Creates so many shards, with these definitions in brackets. */
    final void create(int shards, String definitions) {
        for (int shard = 1; shard <= shards; shard++) {
            source.run("CREATE DATABASE shard_%1$d; CREATE TABLE shard_%1$d.t (%2$s)".formatted(shard, definitions));
        }
    }

    final void on(int shard, String script) {
        source.run("USE shard_" + shard + ";" + script);
    }

    /** Channel {@code cN} reads shard N alone, and channel {@code all} reads every shard. */
    final List<String> command(String channels, String... more) {
        List<String> command = new ArrayList<>(List.of("run", "--target=" + target.url(), "--relay-dir=" + relayDir));
        for (String channel : channels.split(" ", -1)) {
            command.add("--source=" + channel + "=" + source.url());
            if (!channel.equals("all")) {
                command.add("--replicate-do-db=" + channel + ":shard_" + channel.substring(1));
            }
        }
        command.addAll(options);
        command.addAll(List.of(more));
        return command;
    }

    final Baton.Result catchUp(String channels, String... more) {
        return Baton.catchUp(command(channels, more));
    }

    final String columns() {
        return target.value("SELECT GROUP_CONCAT(COLUMN_NAME ORDER BY ORDINAL_POSITION) FROM information_schema.COLUMNS"
                + " WHERE TABLE_SCHEMA = 'shop' AND TABLE_NAME = 't'");
    }

    final String ids() {
        return target.value("SELECT GROUP_CONCAT(id ORDER BY id) FROM shop.t");
    }

    /** Asserts that the target holds just the rows of so many shards. */
    final void assertMerged(int shards, String columns) {
        String union = IntStream.rangeClosed(1, shards)
                .mapToObj(shard -> "SELECT " + columns + " FROM shard_" + shard + ".t")
                .collect(Collectors.joining(" UNION ALL "));
        assertThat(target.records("SELECT " + columns + " FROM shop.t"))
                .containsExactlyInAnyOrderElementsOf(source.records(union));
    }
}
