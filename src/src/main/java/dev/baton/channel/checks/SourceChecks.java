package dev.baton.channel.checks;

import dev.baton.applier.binlog.FormatDescription;
import dev.baton.applier.error.ErrorNumber;
import dev.baton.applier.error.StopException;
import dev.baton.channel.checks.Finding.Level;
import dev.baton.channel.checks.Finding.Topic;
import dev.baton.filters.TableName;
import dev.baton.io.source.Start;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;

/** The source's settings, and the privileges of baton's account there. */
final class SourceChecks {
    private static final int OLDEST_VERSION = 50700;
    private static final int FIRST_WITH_COLUMN_NAMES = 80001;
    private static final Duration SHORT_RETENTION = Duration.ofDays(1);

    private final ChannelSetup setup;
    private final ServerFacts source;
    private final boolean isNew;
    private final List<Finding> findings = new ArrayList<>();

    private SourceChecks(ChannelSetup setup, ServerFacts source, boolean isNew) {
        this.setup = setup;
        this.source = source;
        this.isNew = isNew;
    }

    static List<Finding> of(ChannelSetup setup, ServerFacts source, boolean isNew) {
        SourceChecks checks = new SourceChecks(setup, source, isNew);
        try {
            int version = FormatDescription.parseVersion(source.get("version"));
            checks.checkServer(version);
            checks.checkFormat(version);
            checks.checkGtids();
            checks.checkPrivileges();
        } catch (StopException e) {
            checks.findings.add(Finding.of(checks.cannotFetch(), Topic.SETTING, e));
        }
        return checks.findings;
    }

    /** A known channel can still apply what it has fetched. */
    private Level cannotFetch() {
        return isNew ? Level.FATAL : Level.PROBLEM;
    }

    private void checkServer(int version) {
        if (version < OLDEST_VERSION) {
            setting(
                    cannotFetch(),
                    "The source is MySQL " + source.get("version") + ", but baton fetches from 5.7 and later.",
                    "Copy its binlog files, and give them to 'baton apply'.");
        }
        if (!source.is("log_bin", "ON") || source.number("server_id") == 0) {
            findings.add(new Finding(
                    cannotFetch(),
                    Topic.SETTING,
                    ErrorNumber.SOURCE_CANNOT_SEND_LOG,
                    source.is("log_bin", "ON") ? "The source has no server_id." : "The source's binary log is off.",
                    "Restart the source with log_bin and a server_id."));
        } else if (source.number("server_id") == setup.serverId()) {
            findings.add(new Finding(
                    cannotFetch(),
                    Topic.SETTING,
                    ErrorNumber.REPLICA_FATAL,
                    "baton and the source have the same server id, " + setup.serverId() + ".",
                    "Give baton another with --server-id."));
        }
        long retention = source.number("binlog_expire_logs_seconds");
        if (retention > 0 && retention < SHORT_RETENTION.toSeconds()) {
            setting(
                    Level.WARNING,
                    "The source purges its log after " + retention
                            + " seconds. A longer outage of baton loses changes.",
                    set("binlog_expire_logs_seconds = 604800", version));
        }
    }

    private void checkFormat(int version) {
        if (!source.is("binlog_format", "ROW")) {
            setting(
                    setup.namesColumns() ? Level.PROBLEM : Level.WARNING,
                    "The source has binlog_format=" + source.get("binlog_format")
                            + ". Statements are run as they are, so no type check or rule on rows or columns sees them.",
                    set("binlog_format = ROW", version));
        }
        boolean partial = !source.is("binlog_row_image", "FULL")
                || !source.get("binlog_row_value_options").isEmpty();
        if (partial && !setup.options().rowRules().keeps().isEmpty()) {
            setting(
                    Level.PROBLEM,
                    "--keep-rows needs whole rows, and the source logs parts of them.",
                    set(
                            "binlog_row_image = FULL"
                                    + (source.get("binlog_row_value_options").isEmpty()
                                            ? ""
                                            : ", PERSIST binlog_row_value_options = ''"),
                            version));
        }
    }

    private void checkGtids() {
        boolean startsByGtids = isNew && setup.start() instanceof Start.Gtids;
        if (!source.is("gtid_mode", "ON") && (startsByGtids || setup.options().preserveGtids())) {
            setting(
                    startsByGtids ? Level.FATAL : Level.PROBLEM,
                    (startsByGtids ? "A GTID set names no place" : "--preserve-gtids finds no GTID to preserve")
                            + " on a source with gtid_mode=" + source.get("gtid_mode") + ".",
                    "Set gtid_mode=ON there, or "
                            + (startsByGtids ? "use --start=FILE:POS." : "drop --preserve-gtids."));
        }
    }

    private void checkPrivileges() {
        if (setup.namesColumns() && !source.is("binlog_row_metadata", "FULL")) {
            List<TableName> ruled = NamedRule.of(setup.options()).stream()
                    .filter(rule -> !rule.column().isEmpty())
                    .map(NamedRule::literal)
                    .distinct()
                    .toList();
            findings.addAll(source.lackOn(
                    ruled,
                    Level.WARNING,
                    List.of("SELECT"),
                    "which it needs to read the columns that a rule names in %s"));
        }
        if (source.lacks("REPLICATION SLAVE")) {
            privilege(cannotFetch(), "REPLICATION SLAVE", "to read the log");
        }
        if (source.lacks("REPLICATION CLIENT", "SUPER")) {
            privilege(
                    cannotFetch(),
                    "REPLICATION CLIENT",
                    "to see where the log ends, and what the source leaves out of it");
        }
    }

    private void privilege(Level level, String privilege, String purpose) {
        findings.add(source.lackOf(
                level, ErrorNumber.PRIVILEGE_NEEDED, List.of(privilege), "*.*", "which it needs " + purpose));
    }

    /** What the first copy needs on the replicated tables. */
    static List<Finding> forCopy(ServerFacts source, List<TableName> tables) {
        List<Finding> findings =
                new ArrayList<>(source.lackOn(tables, Level.PROBLEM, List.of("SELECT"), "which it needs to copy %s"));
        findings.addAll(source.lackOn(
                tables,
                Level.WARNING,
                List.of("SHOW VIEW", "TRIGGER", "EVENT"),
                "so the first copy would leave out such objects beside %s"));
        findings.addAll(source.lackOn(
                tables, Level.WARNING, List.of("LOCK TABLES"), "so it can copy %s only in a pause between commits"));
        return findings;
    }

    private void setting(Level level, String message, String fix) {
        findings.add(new Finding(level, Topic.SETTING, message, fix));
    }

    private static String set(String assignment, int version) {
        return "On the source: SET " + (version >= FIRST_WITH_COLUMN_NAMES ? "PERSIST " : "GLOBAL ") + assignment + ";";
    }
}
