package dev.baton.lab;

import dev.baton.applier.checkpoint.ChannelRows;
import dev.baton.applier.error.StopException;
import dev.baton.applier.schema.Queries;
import dev.baton.applier.target.ServerAddress;
import dev.baton.applier.target.Sql;
import dev.baton.applier.target.Target;
import dev.baton.filters.TableName;
import dev.baton.sandbox.Folders;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.security.SecureRandom;
import java.sql.Connection;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.HexFormat;
import java.util.List;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** A trial on the user's servers. It gets a new schema on each and a channel of its own, and leaves neither behind. */
final class NamedBench implements Bench {
    private static final Logger LOG = LoggerFactory.getLogger(NamedBench.class);
    private static final int LOCK_WAIT_SECONDS = 25;

    private final NamedServers servers;
    private final String sourceSchema = "baton_lab_" + HexFormat.of().toHexDigits(new SecureRandom().nextInt());
    /** Not the source's name, which arrives here too if the target already replicates from it. */
    private final String targetSchema = sourceSchema + "_replica";

    private final boolean hadBatonSchema;
    private final Path scratch;
    private boolean createdOnSource;
    private boolean createdOnTarget;

    NamedBench(NamedServers servers) throws SQLException, IOException {
        this.servers = servers;
        try (Connection source = servers.source().connect();
                Connection target = servers.target().connect()) {
            if (!Queries.strings(source, "SELECT @@gtid_mode").get(0).startsWith("ON")) {
                throw new StopException(
                        "The lab counts transactions by their GTIDs, and " + servers.source() + " assigns none.",
                        "Use a source with gtid_mode=ON, or leave out --source and --target.");
            }
            hadBatonSchema = !Queries.strings(target, "SHOW DATABASES LIKE '" + Target.SCHEMA + "'")
                    .isEmpty();
        }
        scratch = Files.createTempDirectory("baton-lab-");
    }

    @Override
    public ServerAddress source() {
        return servers.source();
    }

    @Override
    public ServerAddress target() {
        return servers.target();
    }

    @Override
    public Path scratch() {
        return scratch;
    }

    @Override
    public String channel() {
        return sourceSchema;
    }

    @Override
    public List<String> runOptions() {
        List<String> options = new ArrayList<>(servers.options());
        options.add("--source=" + channel() + "=" + servers.sourceUrl());
        options.add("--replicate-rewrite-db=" + sourceSchema + "->" + targetSchema);
        options.add("--replicate-wild-do-table=" + targetSchema.replace("_", "\\_") + ".%");
        return options;
    }

    @Override
    public String createTable(String name, String columns) throws SQLException {
        LOG.info("Creating {} on the source and {} on the target, for this trial only", sourceSchema, targetSchema);
        String definition = "CREATE TABLE %s (" + columns + ") ENGINE = InnoDB";
        Bench.execute(target(), "CREATE DATABASE " + targetSchema);
        createdOnTarget = true;
        Bench.execute(target(), definition.formatted(Sql.name(new TableName(targetSchema, name))));
        Bench.execute(source(), "CREATE DATABASE " + sourceSchema);
        createdOnSource = true;
        String table = Sql.name(new TableName(sourceSchema, name));
        Bench.execute(source(), definition.formatted(table));
        return table;
    }

    @Override
    public void close() throws IOException {
        if (createdOnSource) {
            tidy("schema " + sourceSchema, source(), () -> drop(source(), sourceSchema));
        }
        if (createdOnTarget) {
            tidy("schema " + targetSchema, target(), () -> drop(target(), targetSchema));
            tidy("the rows of channel " + channel() + " in schema " + Target.SCHEMA, target(), this::forgetChannel);
        }
        Folders.delete(scratch);
    }

    private interface Chore {
        void run() throws SQLException;
    }

    /** One server's failure must neither keep the other from being tidied nor cost the results. */
    private static void tidy(String what, ServerAddress server, Chore chore) {
        try {
            chore.run();
        } catch (SQLException e) {
            LOG.warn("Could not remove {} from {}: {}. Remove that by hand.", what, server, e.getMessage());
        }
    }

    /** The schema goes too if the trial brought it, unless some other channel has moved in since. */
    private void forgetChannel() throws SQLException {
        boolean inUse;
        try (Connection connection = target().connect()) {
            ChannelRows rows = new ChannelRows(connection, channel());
            rows.delete();
            inUse = hadBatonSchema || rows.anyChannelHasSome();
        }
        if (!inUse) {
            drop(target(), Target.SCHEMA);
        }
    }

    /** A DROP that waits for a lock makes others wait behind it. */
    private static void drop(ServerAddress server, String schema) throws SQLException {
        Bench.execute(server, "SET lock_wait_timeout = " + LOCK_WAIT_SECONDS, "DROP DATABASE IF EXISTS " + schema);
    }
}
