package dev.baton.channel.checks;

import dev.baton.applier.error.ErrorNumber;
import dev.baton.applier.error.StopException;
import dev.baton.applier.mysql.target.SkippedErrors;
import dev.baton.applier.mysql.target.Target;
import dev.baton.applier.plan.options.ApplierOptions;
import dev.baton.applier.plan.statements.ServerObjects;
import dev.baton.applier.plan.types.Semantics;
import dev.baton.applier.schema.types.ServerCharsets;
import dev.baton.applier.write.ChannelTarget;
import dev.baton.applier.write.checkpoint.CheckpointStore;
import dev.baton.channel.checks.Finding.Level;
import dev.baton.channel.checks.Finding.Topic;
import dev.baton.filters.TableName;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Set;

/** The target's settings, and the privileges of baton's account there. */
final class TargetChecks {
    private static final List<String> WRITING = List.of("SELECT", "INSERT", "UPDATE", "DELETE");
    private static final List<String> UNLOGGED_SETTINGS =
            List.of("div_precision_increment", "default_week_format", "group_concat_max_len", "block_encryption_mode");
    private static final int FIRST_WITH_SET_ANY_DEFINER = 80200;

    private static final int FIRST_WITH_SYSTEM_USER = 80016;
    private static final List<String> DEFINING =
            List.of("ALTER", "DROP", "INDEX", "REFERENCES", "CREATE VIEW", "CREATE ROUTINE", "ALTER ROUTINE", "EVENT");

    private final ChannelSetup setup;
    private final Target target;
    private final ServerFacts server;
    final List<Finding> findings = new ArrayList<>();
    boolean rowImages = true;

    TargetChecks(ChannelSetup setup, Target target, ServerFacts server) {
        this.setup = setup;
        this.target = target;
        this.server = server;
    }

    /** Returns whether the target has a checkpoint for the channel. */
    boolean checkAccount() throws SQLException {
        try {
            rowImages = ChannelTarget.writesRowImages(setup.options(), target);
        } catch (StopException e) {
            findings.add(Finding.of(Level.FATAL, Topic.PRIVILEGE, e));
        }
        if (!rowImages && setup.options().writer() == ApplierOptions.Writer.AUTO) {
            String consequence = "so baton writes SQL, which is slower and cannot write to tables with triggers";
            SkippedErrors skipped = target.skippedErrors();
            if (skipped.losesRows()) {
                warn(skipped.reason() + ", " + consequence + ".", "Restart the target without that setting.");
            } else {
                privilege(Level.WARNING, 0, "REPLICATION_APPLIER", "*.*", consequence);
            }
        }
        checkDefiners();
        return checkOwnSchema();
    }

    /** Stored objects keep the source's definer, who is often root. */
    private void checkDefiners() {
        int version = target.facts().version();
        List<String> lacking = new ArrayList<>();
        if (server.lacks("SUPER")) {
            lacking.addAll(
                    version >= FIRST_WITH_SET_ANY_DEFINER
                            ? List.of("SET_ANY_DEFINER", "ALLOW_NONEXISTENT_DEFINER")
                            : List.of("SET_USER_ID"));
        }
        lacking.addAll(version >= FIRST_WITH_SYSTEM_USER ? List.of("SYSTEM_USER") : List.of());
        lacking.removeIf(privilege -> !server.lacks(privilege));
        if (!lacking.isEmpty()) {
            findings.add(server.lackOf(
                    Level.WARNING, 0, lacking, "*.*", "so a view, routine, trigger or event may stop the channel"));
        }
        if (server.is("log_bin", "ON")
                && server.is("log_bin_trust_function_creators", "OFF")
                && server.lacks("SUPER")) {
            warn(
                    "The target has log_bin_trust_function_creators=OFF, so a trigger or function would stop the channel.",
                    "On the target: SET PERSIST log_bin_trust_function_creators = ON;");
        }
    }

    private boolean checkOwnSchema() throws SQLException {
        Set<String> lacking =
                new LinkedHashSet<>(server.lacking(List.of("SELECT", "INSERT", "UPDATE"), own("checkpoint")));
        lacking.addAll(server.lacking(List.of("INSERT", "DELETE"), own("origin")));
        if (!server.lacking(List.of("CREATE"), own("checkpoint")).isEmpty()
                && !new ServerObjects(target, new ServerCharsets(target.pool())).exists(own("checkpoint"))) {
            lacking.add("CREATE");
        }
        if (lacking.isEmpty()) {
            return new CheckpointStore(setup.options().channel()).peek(target) != null;
        }
        privilege(
                Level.FATAL,
                ErrorNumber.DATABASE_ACCESS_DENIED,
                String.join(", ", lacking),
                Target.SCHEMA + ".*",
                "which it needs for the checkpoint");
        return false;
    }

    private static TableName own(String table) {
        return new TableName(Target.SCHEMA, table);
    }

    /** A known channel waits for a while, since a target is often read-only only during a switch-over. */
    void checkReadOnly(boolean isNew) {
        Level level = isNew ? Level.FATAL : Level.PROBLEM;
        if (server.is("super_read_only", "ON")) {
            findings.add(new Finding(
                    level,
                    Topic.SETTING,
                    "The target has super_read_only=ON, which lets no client write.",
                    "On the target: SET PERSIST super_read_only = OFF; read_only can stay on."));
        }
        if (server.is("read_only", "ON") && server.lacks("CONNECTION_ADMIN", "SUPER")) {
            privilege(level, 0, "CONNECTION_ADMIN", "*.*", "which it needs since the target is read_only");
        }
    }

    void compareWith(ServerFacts source) {
        if (server.number("max_allowed_packet") < source.number("max_allowed_packet")) {
            warn(
                    "The target's max_allowed_packet is below the source's, so a large row may not fit.",
                    "On the target: SET PERSIST max_allowed_packet = " + source.get("max_allowed_packet") + ";");
        }
        if (server.is("lower_case_table_names", "0") && !source.is("lower_case_table_names", "0")) {
            warn(
                    "The source ignores the case of table names and the target does not, so a statement may miss its table.",
                    "Use a target that was initialized with lower_case_table_names=1.");
        }
        if (!source.is("binlog_format", "ROW")) {
            compareUnloggedSettings(source);
        }
        if (!source.is("binlog_format", "ROW") && server.is("local_infile", "OFF")) {
            warn(
                    "The target has local_infile=OFF, so LOAD DATA in a statement-format log would stop the channel.",
                    "On the target: SET PERSIST local_infile = ON;");
        }
    }

    /** The log does not carry these, so the target's own values decide what a statement stores. */
    private void compareUnloggedSettings(ServerFacts source) {
        for (String variable : UNLOGGED_SETTINGS) {
            if (!server.is(variable, source.get(variable))) {
                String value = source.get(variable);
                findings.add(new Finding(
                        setup.options().semantics() == Semantics.SAFE ? Level.FATAL : Level.WARNING,
                        Topic.SETTING,
                        "The source logs statements, and has another " + variable
                                + " than the target, so they could store other values there.",
                        "Set binlog_format=ROW on the source. Or on the target: SET PERSIST " + variable + " = "
                                + (value.matches("\\d+") ? value : "'" + value + "'") + ";"));
            }
        }
    }

    void checkTables(List<TableName> tables, boolean creates) {
        List<String> needed = new ArrayList<>(WRITING);
        List<String> forDdl = new ArrayList<>(DEFINING);
        (rowImages ? forDdl : needed).add("TRIGGER");
        (creates ? needed : forDdl).add("CREATE");
        findings.addAll(server.lackOn(tables, Level.PROBLEM, needed, "which it needs for %s"));
        findings.addAll(server.lackOn(tables, Level.WARNING, forDdl, "so DDL on or beside %s may stop the channel"));
    }

    private void privilege(Level level, int error, String privileges, String on, String consequence) {
        findings.add(server.lackOf(level, error, List.of(privileges), on, consequence));
    }

    private void warn(String message, String fix) {
        findings.add(Finding.warning(Topic.SETTING, message, fix));
    }
}
