package dev.baton.admin;

import dev.baton.applier.binlog.EventReader;
import dev.baton.applier.binlog.Gtid;
import dev.baton.applier.binlog.Position;
import dev.baton.applier.binlog.TransactionStart;
import dev.baton.applier.engine.pace.TransactionContents;
import dev.baton.applier.error.StopException;
import dev.baton.applier.support.AtomicFile;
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
import dev.baton.io.relay.RelayLog;
import dev.baton.text.ExitStatus;
import dev.baton.text.Figures;
import java.io.IOException;
import java.io.PrintWriter;
import java.nio.file.Path;
import java.util.List;
import java.util.Locale;
import java.util.StringJoiner;
import java.util.function.Predicate;

/** The skip command: finds one transaction in the relay log, keeps a copy of it, and has it discarded. */
public record SkipCommand(Settings settings, ChannelFolder channel, boolean showsStatements, PrintWriter out) {

    public int run(List<String> operands) throws IOException {
        ChannelStatus status = channel.status();
        TransactionStart next = status.backlog().next();
        if (operands.size() != 1) {
            throw new UsageException("Name one transaction, by its GTID or by the FILE:POS at which it starts."
                    + (next == null ? "" : " The next one is " + next.name() + "."));
        }
        String name = operands.get(0).strip();
        Predicate<TransactionStart> named = matcher(name);
        return settings.isOn(Option.CANCEL) ? cancel(status.sql().position(), named, name) : skip(status, named, name);
    }

    private static Predicate<TransactionStart> matcher(String name) {
        if (name.matches("\\p{XDigit}{8}(-\\p{XDigit}{4}){3}-\\p{XDigit}{12}(:[A-Za-z_]\\w*)?:[1-9]\\d{0,17}")) {
            Gtid gtid = Gtid.parse(name.toLowerCase(Locale.ROOT));
            return transaction -> gtid.equals(transaction.gtid());
        }
        if (name.matches("[^:]+\\.\\d+:\\d{1,18}")) {
            return transaction -> transaction.position().equals(name);
        }
        throw new UsageException("'" + name + "' names no single transaction. Write UUID:NUMBER, or FILE:POS as in"
                + " binlog.000007:1234.");
    }

    private int skip(ChannelStatus status, Predicate<TransactionStart> named, String name) throws IOException {
        TransactionContents contents = new TransactionContents(table -> true);
        TransactionStart found;
        Path copy;
        try (RelayLog relay = channel.openRelayLog();
                Unapplied unapplied = new Unapplied(relay, status.sql().position(), null)) {
            found = find(unapplied, named, name, status);
            copy = channel.path().resolve("skipped-" + found.name().replaceAll("[^\\w.-]", "_") + ".binlog");
            AtomicFile.write(copy, file -> {
                file.write(EventReader.magic());
                unapplied.copy(event -> {
                    file.write(event.bytes());
                    contents.add(event);
                });
            });
        }
        describe(found, contents);
        Controls controls = channel.controlFile().update(channel.clock(), old -> old.withSkip(found));
        out.println("A copy of it is in " + copy + ".");
        StageWaiter waiter = new StageWaiter(settings, out, channel.clock());
        boolean confirmed = waiter.awaitStored(channel, controls);
        StageStatus sql = waiter.await(channel, Stage.SQL, controls, false);
        if (sql == null || sql.state().isMoving()) {
            out.println("The SQL stage is running. It discards the transaction unless it had already begun it.");
        } else if (sql.state() == ChannelState.STOPPED || sql.state() == ChannelState.PAUSED) {
            out.println("Go on with: baton resume " + ChannelArguments.of(channel.path()));
        } else {
            out.println("The SQL stage discards it once it goes on.");
        }
        return confirmed ? ExitStatus.DONE : ExitStatus.STOPPED;
    }

    private TransactionStart find(
            Unapplied unapplied, Predicate<TransactionStart> named, String name, ChannelStatus status)
            throws IOException {
        TransactionStart first = unapplied.next();
        TransactionStart found = first;
        while (found != null && !named.test(found)) {
            found = unapplied.next();
        }
        if (found == null || first == null) {
            throw new StopException(
                    "The relay log of channel " + channel + " holds no transaction " + name + " that the target lacks.",
                    first == null
                            ? "It holds none at all."
                            : "The next one is " + first.name() + ", at " + first.position() + ".");
        }
        // A stop names the end of the event at fault, which can be just where the next transaction starts.
        StageStatus.LastError error = status.sql().error();
        if (!found.equals(first) && error != null && error.message().contains("ends at " + name)) {
            throw new StopException(
                    name + " is where the failing transaction ends, and a sound one starts.",
                    "The failing one is " + first.name() + ".");
        }
        return found;
    }

    private void describe(TransactionStart transaction, TransactionContents contents) {
        out.println("Channel " + channel + " is to discard transaction " + transaction.name()
                + (transaction.gtid() == null ? "" : " at " + transaction.position()) + ", committed at "
                + transaction.committed() + ":");
        if (showsStatements) {
            contents.statements().forEach(statement -> out.println("  " + Printable.of(statement)));
        } else if (!contents.statements().isEmpty()) {
            out.println("  " + Figures.counted(contents.statements().size(), "statement"));
        }
        contents.rows().forEach((table, kinds) -> {
            StringJoiner counts = new StringJoiner(", ");
            kinds.forEach((kind, count) ->
                    counts.add(Figures.counted(count, kind.name().toLowerCase(Locale.ROOT))));
            out.println("  " + Printable.of(table.toString()) + ": " + counts);
        });
        if (contents.otherEvents() > 0) {
            out.println("  " + Figures.counted(contents.otherEvents(), "other event"));
        }
    }

    private int cancel(Position applied, Predicate<TransactionStart> named, String name) throws IOException {

        TransactionStart pending = channel.controlFile().read().skips().stream()
                .filter(skip -> named.test(skip) && !skip.isWithin(applied))
                .findFirst()
                .orElseThrow(() -> new StopException(
                        "Channel " + channel + " has no pending skip of " + name + ".", "baton status lists them."));
        Controls controls = channel.controlFile().update(channel.clock(), old -> old.withoutSkip(pending));
        out.println("Channel " + channel + " is to apply transaction " + pending.name() + " after all.");
        StageWaiter waiter = new StageWaiter(settings, out, channel.clock());
        waiter.report(channel, Stage.SQL, controls, false);
        waiter.requireStored(channel, controls);
        return waiter.exitStatus();
    }
}
