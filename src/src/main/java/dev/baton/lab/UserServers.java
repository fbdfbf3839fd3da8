package dev.baton.lab;

import dev.baton.applier.error.StopException;
import dev.baton.applier.mysql.Queries;
import dev.baton.applier.mysql.ServerAddress;
import dev.baton.applier.mysql.Sql;
import dev.baton.applier.mysql.SqlWork;
import dev.baton.applier.mysql.target.Target;
import dev.baton.applier.mysql.target.TargetErrors;
import dev.baton.channel.ChannelRows;
import dev.baton.filters.TableName;
import dev.baton.io.Folders;
import java.io.IOException;
import java.nio.file.Files;
import java.security.SecureRandom;
import java.sql.Connection;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.HexFormat;
import java.util.List;
import java.util.Set;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** A trial on the user's servers. It gets a new schema on each and a channel of its own, and leaves neither behind. */
final class UserServers extends LabServers {
    private static final Logger LOG = LoggerFactory.getLogger(UserServers.class);
    private static final int LOCK_WAIT_SECONDS = 25;

    private final NamedServers servers;
    private final String sourceSchema = channel;
    /** Not the source's name, which arrives here too if the target already replicates from it. */
    private final String targetSchema = sourceSchema + "_replica";

    private final boolean hadBatonSchema;

    private boolean createdOnSource;
    private boolean createdOnTarget;

    private UserServers(NamedServers servers, boolean hadBatonSchema) throws IOException {
        super(
                servers.source(),
                servers.target(),
                Files.createTempDirectory("baton-lab-"),
                "baton_lab_" + HexFormat.of().toHexDigits(new SecureRandom().nextInt()));
        this.servers = servers;
        this.hadBatonSchema = hadBatonSchema;
    }

    static UserServers open(NamedServers servers) throws IOException {
        if (!ask(servers.source(), "SELECT @@gtid_mode").get(0).startsWith("ON")) {
            throw new StopException(
                    "The lab counts transactions by their GTIDs, and " + servers.source() + " assigns none.",
                    "Use a source with gtid_mode=ON, or leave out --source and --target.");
        }
        return new UserServers(
                servers,
                !ask(servers.target(), "SHOW DATABASES LIKE '" + Target.SCHEMA + "'")
                        .isEmpty());
    }

    @Override
    List<String> runOptions() {
        List<String> options = new ArrayList<>(servers.options());
        options.add("--source=" + channel + "=" + servers.sourceUrl());
        options.add("--replicate-rewrite-db=" + sourceSchema + "->" + targetSchema);
        options.add("--replicate-wild-do-table=" + targetSchema.replace("_", "\\_") + ".%");
        return options;
    }

    @Override
    String createTable(String name, String columns) {
        LOG.info("Creating {} on the source and {} on the target, for this trial only", sourceSchema, targetSchema);
        String definition = "CREATE TABLE %s (" + columns + ") ENGINE = InnoDB";
        create(target, "CREATE DATABASE " + targetSchema);
        createdOnTarget = true;
        create(target, definition.formatted(Sql.name(new TableName(targetSchema, name))));
        create(source, "CREATE DATABASE " + sourceSchema);
        createdOnSource = true;
        String table = Sql.name(new TableName(sourceSchema, name));
        create(source, definition.formatted(table));
        return table;
    }

    private static List<String> ask(ServerAddress server, String query) {
        try (Connection connection = server.connect()) {
            return Queries.strings(connection, query);
        } catch (SQLException e) {
            throw unusable(server, e, "Check its address, the account and the password.");
        }
    }

    private static void create(ServerAddress server, String definition) {
        try {
            LabServers.execute(server, definition);
        } catch (SQLException e) {
            throw unusable(server, e, "It must be writable, and the account needs all rights on `baton\\_lab\\_%`.*.");
        }
    }

    private static StopException unusable(ServerAddress server, SQLException e, String remedy) {
        return new StopException("The lab cannot use " + server + ": " + TargetErrors.reason(e) + ".", remedy);
    }

    @Override
    public void close() throws IOException {
        if (createdOnSource) {
            cleanUp("schema " + sourceSchema, source, () -> drop(source, sourceSchema));
        }
        if (createdOnTarget) {
            cleanUp("schema " + targetSchema, target, () -> drop(target, targetSchema));
            cleanUp("the rows of channel " + channel + " in schema " + Target.SCHEMA, target, this::forgetChannel);
        }
        Folders.delete(scratch);
    }

    /** One server's failure must neither keep the other from being cleaned up nor cost the results. */
    private static void cleanUp(String what, ServerAddress server, SqlWork cleanup) {
        try {
            cleanup.run();
        } catch (SQLException e) {
            LOG.warn("Could not remove {} from {}: {}. Remove that by hand.", what, server, TargetErrors.reason(e));
        }
    }

    /** The schema goes too if the trial brought it, unless some other channel has moved in since. */
    private void forgetChannel() throws SQLException {
        boolean inUse;
        try (Connection connection = target.connect()) {
            ChannelRows rows = new ChannelRows(connection, channel);
            rows.deleteAllBut(Set.of());
            inUse = hadBatonSchema || rows.anyChannelHasSome();
        }
        if (!inUse) {
            drop(target, Target.SCHEMA);
        }
    }

    /** A DROP that waits for a lock makes others wait behind it. */
    private static void drop(ServerAddress server, String schema) throws SQLException {
        LabServers.execute(server, "SET lock_wait_timeout = " + LOCK_WAIT_SECONDS, "DROP DATABASE IF EXISTS " + schema);
    }
}
