package dev.baton.check;

import dev.baton.applier.connection.Queries;
import dev.baton.applier.connection.ServerAddress;
import dev.baton.applier.error.StopException;
import dev.baton.applier.plan.TablePlanning;
import dev.baton.applier.scan.ScannedServer;
import dev.baton.applier.select.TableFilter;
import dev.baton.applier.target.Target;
import dev.baton.applier.target.TargetErrors;
import dev.baton.applier.text.Printable;
import dev.baton.check.Finding.Level;
import dev.baton.check.Finding.Topic;
import dev.baton.filters.TableName;
import dev.baton.source.Start;
import java.sql.Connection;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Checks both servers' settings and privileges, for {@code check} and at the start of {@code run}. */
public final class Preflight {
    private static final Logger LOG = LoggerFactory.getLogger(Preflight.class);
    private static final String UPSTREAM_UUIDS =
            "SELECT source_uuid FROM performance_schema.replication_connection_status";

    private final Setup setup;
    private final List<Finding> findings = new ArrayList<>();
    private @Nullable ServerSurvey source;
    private List<String> upstreamUuids = List.of();
    private List<TableName> sourceTables = List.of();
    private @Nullable RuleChecks rules;
    private boolean isNew;
    private boolean rowImages = true;
    private boolean reachedTarget;

    /** @param hasRelayLog whether the channel has fetched before */
    Preflight(Setup setup, boolean hasRelayLog) {
        this.setup = setup;
        isNew = !hasRelayLog;
        try (Connection connection = setup.source().connect(setup.source().readTimeout())) {
            readSource(connection);
        } catch (SQLException e) {
            unreachable("source", setup.source(), e);
        } catch (StopException e) {
            findings.add(Finding.of(Level.PROBLEM, Topic.CONNECTION, e));
        }
        try (Target target = new Target(setup.target(), null)) {
            checkTarget(target);
        } catch (SQLException e) {
            unreachable("target", setup.target(), e);
        } catch (StopException e) {
            findings.add(Finding.of(Level.FATAL, Topic.SETTING, e));
        }
        if (source != null) {
            findings.addAll(0, SourceChecks.of(setup, source, isNew));
        }
        if (rules != null) {
            findings.addAll(rules.findings(willCopy() || (isNew && setup.start() instanceof Start.Latest)));
        }
    }

    /**
     * Stops if the channel surely cannot work, and logs the other findings. A server that does not answer is left to the
     * stage that needs it, which knows whether to wait.
     */
    public static void require(Setup setup, boolean hasRelayLog) {
        List<Finding> fatal = new ArrayList<>();
        for (Finding finding : new Preflight(setup, hasRelayLog).findings) {
            if (finding.level() == Level.FATAL) {
                fatal.add(finding);
            } else if (finding.topic() != Topic.CONNECTION) {
                LOG.warn(
                        "Channel {}: {}",
                        setup.options().channel(),
                        Printable.of(finding.message() + " " + finding.fix()));
            }
        }
        if (!fatal.isEmpty()) {
            throw new StopException(
                    fatal.get(0).error(),
                    fatal.stream().map(Finding::message).collect(Collectors.joining("\n  ")),
                    fatal.stream().map(Finding::fix).collect(Collectors.joining("\n  ")));
        }
    }

    List<Finding> findings() {
        return findings;
    }

    boolean reachedBoth() {
        return source != null && reachedTarget;
    }

    boolean isNew() {
        return isNew;
    }

    boolean willCopy() {
        return isNew && setup.copies();
    }

    boolean writesRowImages() {
        return rowImages;
    }

    /** Whether the source's account may read, and so sees, every table. */
    boolean seesAllTables() {
        return source != null && !source.lacks("SELECT");
    }

    private void readSource(Connection connection) throws SQLException {
        source = ServerSurvey.read("source", connection);
        sourceTables = ScannedServer.tables(connection);
        rules = new RuleChecks(setup.options(), sourceTables, connection);
        try {
            upstreamUuids = Queries.strings(connection, UPSTREAM_UUIDS);
        } catch (SQLException e) {
            LOG.debug("Cannot see whether the source replicates from the target (error {}).", e.getErrorCode());
        }
    }

    private void checkTarget(Target target) throws SQLException {
        ServerSurvey server;
        try (Connection connection = target.pool().getConnection()) {
            server = ServerSurvey.read("target", connection);
        }
        checkLoops(target.facts().uuid());
        TargetChecks checks = new TargetChecks(setup, target, server);
        isNew &= !checks.checkAccount();
        checks.checkReadOnly(isNew);
        if (source != null) {
            checks.compareWith(source);
        }
        TableFilter filter =
                TablePlanning.filterOf(setup.options(), target.facts().ignoresCase());
        List<TableName> replicated = sourceTables.stream()
                .filter(table -> filter.decide(table).applies() && !Checker.isServersOwn(table))
                .toList();
        if (source != null && willCopy()) {
            findings.addAll(SourceChecks.forCopy(source, replicated));
        }
        checks.checkTables(
                replicated.stream().map(filter::destinationOf).distinct().toList(), willCopy());
        findings.addAll(checks.findings());
        rowImages = checks.writesRowImages();
        reachedTarget = true;
    }

    /** A channel's own changes would come back to it unrecognised. */
    private void checkLoops(String targetUuid) {
        if (source != null && source.is("server_uuid", targetUuid)) {
            findings.add(new Finding(
                    Level.FATAL,
                    Topic.SETTING,
                    "The source and the target are the same server: both have server_uuid " + targetUuid + ".",
                    "Check --source and --target. If one is a copy of the other, delete its auto.cnf and restart it."));
        } else if (!setup.options().preserveGtids() && upstreamUuids.contains(targetUuid)) {
            findings.add(new Finding(
                    Level.FATAL,
                    Topic.SETTING,
                    "The source is a native replica of the target, so each change would circle for ever.",
                    "Add --preserve-gtids, or remove that channel from the source with RESET REPLICA ALL."));
        }
    }

    private void unreachable(String role, ServerAddress address, SQLException e) {
        findings.add(new Finding(
                Level.PROBLEM,
                Topic.CONNECTION,
                e.getErrorCode(),
                "The " + role + " at " + address + " cannot be checked: " + TargetErrors.reason(e) + ".",
                "Check that it is running, and the host, port, user, password and TLS options of --" + role + "."));
    }
}
