package dev.baton.channel.checks;

import dev.baton.applier.error.StopException;
import dev.baton.applier.mysql.ServerAddress;
import dev.baton.applier.mysql.target.Target;
import dev.baton.applier.mysql.target.TargetErrors;
import dev.baton.applier.plan.rows.TablePlanning;
import dev.baton.applier.plan.rules.TableFilter;
import dev.baton.channel.checks.Finding.Level;
import dev.baton.channel.checks.Finding.Topic;
import dev.baton.copy.scan.ScannedServer;
import dev.baton.copy.target.CopyNeeds;
import dev.baton.filters.TableName;
import java.sql.Connection;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Checks both servers' settings and privileges, for {@code check} and at the start of {@code run}. */
public final class Preflight {

    private final ChannelSetup setup;
    private final List<Finding> findings = new ArrayList<>();
    private @Nullable ServerFacts source;
    private @Nullable LoggingChecks logging;
    private List<TableName> sourceTables = List.of();
    private boolean copiesNothing;
    private boolean isNew;
    private boolean rowImages = true;
    private boolean reachedTarget;

    /** @param hasRelayLog whether the channel has fetched before */
    public Preflight(ChannelSetup setup, boolean hasRelayLog) {
        this.setup = setup;
        isNew = !hasRelayLog;
        try (Connection connection = setup.source().connectWithTimeout()) {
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
    }

    /**
     * Stops if the channel surely cannot work, and logs the other findings. A server that does not answer is left to the
     * stage that needs it, which knows whether to wait.
     */
    public static void require(ChannelSetup setup, boolean hasRelayLog) {
        Preflight preflight = new Preflight(setup, hasRelayLog);
        if (preflight.copiesNothing) {
            preflight.findings.add(Finding.warning(
                    Topic.TABLE,
                    "The first copy has no table to copy: the filters pass none that the source's account sees.",
                    "Check the filters, and grant that account SELECT on the tables."));
        }
        Finding.requireNoneFatal(
                preflight.findings, "Channel " + setup.options().channel() + ": ");
        RuleChecks.remember(setup.target(), setup.options());
    }

    public List<Finding> findings() {
        return findings;
    }

    public boolean reachedBoth() {
        return source != null && reachedTarget;
    }

    public boolean isNew() {
        return isNew;
    }

    public boolean willCopy() {
        return isNew && setup.copies();
    }

    public boolean writesRowImages() {
        return rowImages;
    }

    /** Whether the source's account may read, and so sees, every table. */
    public boolean seesAllTables() {
        return source != null && !source.lacks("SELECT");
    }

    private void readSource(Connection connection) throws SQLException {
        source = ServerFacts.read("source", connection);
        sourceTables = ScannedServer.tables(connection);
        logging = LoggingChecks.read(setup, source, connection);
    }

    private void checkTarget(Target target) throws SQLException {
        ServerFacts server;
        try (Connection connection = target.pool().getConnection()) {
            server = ServerFacts.read("target", connection);
        }
        checkLoops(target.facts().uuid());
        TargetChecks checks = new TargetChecks(setup, target, server);
        isNew &= !checks.checkAccount();
        checks.checkReadOnly(isNew);
        if (logging != null) {
            findings.addAll(logging.findings(target, isNew));
        }

        TableFilter filter =
                TablePlanning.filterOf(setup.options(), target.facts().ignoresCase());
        List<TableName> replicated = sourceTables.stream()
                .filter(table -> filter.decide(table).applies() && !isServersOwn(table))
                .toList();
        if (source != null) {
            checks.compareWith(source);
            findings.addAll(FilterChecks.of(
                    setup.options().filters(), target.facts().ignoresCase(), sourceTables, seesAllTables()));
        }
        if (source != null && willCopy()) {
            copiesNothing =
                    replicated.stream().allMatch(table -> table.database().equals(Target.SCHEMA));
            findings.addAll(SourceChecks.forCopy(source, replicated));
        }
        checks.checkTables(
                replicated.stream().map(filter::destinationOf).distinct().toList(), willCopy());
        findings.addAll(checks.findings);
        rowImages = checks.rowImages;
        reachedTarget = true;
        boolean rulesAreNew =
                !setup.options().columnRules().isEmpty() && (isNew || CopyNeeds.isDue(setup.options(), target));
        findings.addAll(MaskChecks.of(setup, target, rulesAreNew ? replicated : List.of()));
    }

    /** A channel's own changes would come back to it unrecognised. */
    private void checkLoops(String targetUuid) {
        if (source != null && source.is("server_uuid", targetUuid)) {
            findings.add(new Finding(
                    Level.FATAL,
                    Topic.SETTING,
                    "The source and the target are the same server: both have server_uuid " + targetUuid + ".",
                    "Check --source and --target. If one is a copy of the other, delete its auto.cnf and restart it."));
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

    /** The server looks after these itself, and they differ between versions. */
    public static boolean isServersOwn(TableName table) {
        return table.database().equals("mysql");
    }
}
