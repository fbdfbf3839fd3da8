package dev.baton.admin;

import dev.baton.applier.engine.pace.TransactionContents;
import dev.baton.applier.error.ErrorNumber;
import dev.baton.applier.mysql.Sql;
import dev.baton.applier.plan.options.ApplierOptions;
import dev.baton.applier.support.Printable;
import dev.baton.channel.control.ChannelArguments;
import dev.baton.channel.control.Controls;
import dev.baton.channel.control.Stage;
import dev.baton.channel.status.ChannelState;
import dev.baton.channel.status.ChannelStatus;
import dev.baton.channel.status.StageStatus;
import dev.baton.channel.status.Unapplied;
import dev.baton.config.Option;
import dev.baton.config.Settings;
import dev.baton.config.UsageException;
import dev.baton.copy.repair.RepairLog;
import dev.baton.copy.repair.RepairRequest;
import dev.baton.filters.TableName;
import dev.baton.io.relay.RelayLog;
import dev.baton.text.ExitStatus;
import java.io.IOException;
import java.io.PrintWriter;
import java.nio.file.Files;
import java.time.Duration;
import java.util.List;
import java.util.Set;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** The repair command: asks the channel's SQL stage to repair tables, and follows its progress. */
public record RepairCommand(Settings settings, ChannelFolder channel, PrintWriter out, PrintWriter err) {
    /** A database whose name has a dot stands in backticks. */
    private static final Pattern TABLE = Pattern.compile("(?s)(`(?:[^`]|``)++`|[^.]+)\\.(.+)");

    private static final Duration POLL = Duration.ofMillis(100);
    private static final Duration BETWEEN_REPORTS = Duration.ofSeconds(5);

    public int run(List<String> operands) throws IOException {
        StageStatus before = channel.status().sql();
        RepairRequest request = operands.isEmpty()
                ? ofStop(before)
                : new RepairRequest(operands.stream().map(RepairCommand::parse).toList(), false, false);
        try {
            return settings.isOn(Option.DRY_RUN) ? dryRun(request) : follow(ask(request, before));
        } catch (InterruptedException e) {
            Thread.currentThread().interrupt();
            return ExitStatus.STOPPED;
        }
    }

    private Controls ask(RepairRequest request, StageStatus before) throws IOException {
        return channel.controlFile()
                .update(
                        channel.clock(),
                        old -> before.state() == ChannelState.STOPPED
                                ? old.withRepair(request).resume(Set.of(Stage.SQL), ApplierOptions.InDoubt.STOP)
                                : old.withRepair(request));
    }

    /** Only the process that runs the channel has the logins and the rules. */
    private int dryRun(RepairRequest request) throws IOException, InterruptedException {
        RepairLog.ofDryRun(channel.path()).ask(request);
        while (!Set.of(ChannelState.ENDED, ChannelState.STANDING_BY)
                .contains(channel.status().sql().state())) {
            RepairLog log = RepairLog.ofDryRun(channel.path());
            if (log.end() != null) {
                return report(
                        log,
                        log.end(),
                        "This was a dry run: nothing has changed. The counts include the channel's lag.");
            }
            channel.clock().sleep(POLL.toNanos());
        }
        RepairLog.ofDryRun(channel.path()).takeRequest();
        out.println("It would repair " + Printable.of(request.tables().toString())
                + ". To count their rows, start baton run first.");
        return ExitStatus.DONE;
    }

    private static TableName parse(String operand) {
        Matcher parts = TABLE.matcher(operand.strip());
        if (!parts.matches()) {
            throw new UsageException("'" + Printable.of(operand) + "' names no table. Write DATABASE.TABLE.");
        }
        return new TableName(Sql.unquoteName(parts.group(1)), Sql.unquoteName(parts.group(2)));
    }

    private RepairRequest ofStop(StageStatus sql) throws IOException {
        StageStatus.LastError error = sql.error();
        if (error == null) {
            throw new UsageException("Channel " + channel + " has not stopped. Name the tables, as DATABASE.TABLE.");
        }
        TransactionContents contents = new TransactionContents(table -> true);
        try (RelayLog relay = channel.openRelayLog();
                Unapplied unapplied = new Unapplied(relay, sql.position(), null)) {
            if (unapplied.next() != null) {
                unapplied.copy(contents::add);
            }
        }
        if (contents.tables().isEmpty()) {
            throw new UsageException("The stop of channel " + channel
                    + " is about no table's rows. Name the tables, as DATABASE.TABLE.");
        }
        boolean foreignKey =
                error.number() == ErrorNumber.NO_PARENT_ROW || error.number() == ErrorNumber.ROW_IS_REFERENCED;
        return new RepairRequest(contents.tables(), true, foreignKey);
    }

    private int follow(Controls asked) throws IOException, InterruptedException {
        long reported = channel.clock().nanos();
        while (true) {
            // In this order, so that a stop or an exit behind the repair does not hide its end.
            ChannelStatus status = channel.status();
            long number = channel.controlFile().read().lastRepair();
            try (RepairLog log = new RepairLog(channel.path(), number)) {
                if (number >= asked.generation() && log.end() != null) {
                    return report(log, log.end(), "Channel " + channel + " goes on.");
                }
            }
            StageStatus sql = status.sql();
            boolean knows = sql.obeyed() >= asked.generation();
            if (sql.state() == ChannelState.ENDED || sql.state() == ChannelState.STANDING_BY) {
                return leave(
                        asked,
                        "No baton applies channel " + channel
                                + " from this folder. The one that runs it next does the repair.");
            } else if (knows && sql.state() == ChannelState.PAUSED) {
                return leave(
                        asked,
                        "Channel " + channel + " is paused. It does the repair after: baton resume "
                                + ChannelArguments.of(channel.path()));
            } else if (knows && sql.state() == ChannelState.STOPPED && sql.error() != null) {
                err.println(
                        "The repair has stopped: " + Printable.lines(sql.error().message())
                                + "\n  It goes on with: baton resume " + ChannelArguments.of(channel.path()));
                return ExitStatus.STOPPED;
            } else if (channel.clock().nanos() - reported > BETWEEN_REPORTS.toNanos()) {
                reported = channel.clock().nanos();
                err.println(Printable.of(sql.detail()));
            }
            channel.clock().sleep(POLL.toNanos());
        }
    }

    private int leave(Controls asked, String words) throws IOException {
        out.println(words);
        // A baton with this folder obeys in any case.
        new StageWaiter(settings, out, channel.clock()).awaitStored(channel, asked);
        return ExitStatus.DONE;
    }

    private int report(RepairLog log, String refusal, String lastLine) {
        if (!refusal.isEmpty()) {
            err.println(refusal);
            return ExitStatus.STOPPED;
        }
        log.counts().forEach((table, counts) -> {
            String changes =
                    counts.inserted() + " inserted, " + counts.updated() + " updated, " + counts.deleted() + " deleted";
            out.println(Printable.of(table) + ": "
                    + (log.wasCopiedAnew(table)
                            ? "copied anew"
                            : counts.equals(RepairLog.Counts.NONE) ? "was equal" : changes));
        });
        if (Files.exists(log.rowsFile())) {
            out.println("The rows that were replaced or deleted are in " + log.rowsFile() + ".");
        }
        out.println(lastLine);
        return ExitStatus.DONE;
    }
}
