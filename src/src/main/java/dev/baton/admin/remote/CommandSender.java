package dev.baton.admin.remote;

import com.fasterxml.jackson.core.JsonFactory;
import com.fasterxml.jackson.core.JsonParser;
import com.fasterxml.jackson.core.JsonToken;
import dev.baton.applier.mysql.ServerAddress;
import dev.baton.applier.mysql.target.TargetErrors;
import dev.baton.applier.support.Clock;
import dev.baton.applier.support.Deadline;
import dev.baton.applier.write.checkpoint.ControlRow;
import dev.baton.channel.setup.Channels;
import dev.baton.channel.setup.Servers;
import dev.baton.config.Option;
import dev.baton.config.Settings;
import dev.baton.config.UsageException;
import dev.baton.text.ExitStatus;
import dev.baton.text.JsonReport;
import java.io.IOException;
import java.io.PrintWriter;
import java.security.GeneralSecurityException;
import java.security.KeyPair;
import java.sql.Connection;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.Collection;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.UUID;
import java.util.stream.Stream;

/** Has a command run by the Kafka Connect workers that have the channels, through the target, and prints their answers. */
public record CommandSender(Settings settings, PrintWriter out, PrintWriter err, Clock clock) {
    /** Whether the options name a target and no relay folder. */
    public static boolean isMeant(Settings settings) {
        return settings.lastSetting(Option.RELAY_DIR, Settings.ANY_CHANNEL) == null
                && settings.inOrder().stream().anyMatch(setting -> setting.option() == Option.TARGET);
    }

    public int send(ChannelCommand command, List<String> operands) throws IOException {
        if (settings.isOn(Option.WATCH)) {
            throw new UsageException("--watch needs --relay-dir. Without it, each status is a write to the target.");
        }
        Set<String> chosen = Channels.chosen(settings);
        Servers servers = new Servers(settings);
        List<ServerAddress> targets = (chosen.isEmpty() ? Stream.of(Settings.ANY_CHANNEL) : chosen.stream())
                .map(servers::requireTarget)
                .distinct()
                .toList();
        if (targets.size() > 1) {
            throw new UsageException("These channels have different targets. Give the command once for each target.");
        }
        ServerAddress target = targets.get(0);
        try (Connection connection = target.connectWithTimeout()) {
            CommandTable table = new CommandTable(connection);
            List<String> channels = channels(command, table.channels(), chosen, target);
            KeyPair keys = CommandAnswer.newKeys();
            String request = new CommandRequest(
                            command, settings.commandLine(), operands, CommandAnswer.publicKeyOf(keys))
                    .encode();
            String id = UUID.randomUUID().toString();
            connection.setAutoCommit(false);
            for (String channel : channels) {
                table.add(id, channel, request);
            }
            connection.setAutoCommit(true);
            Map<String, CommandAnswer> answers = await(table, id, keys);
            table.remove(id);
            List<CommandAnswer> inOrder = new ArrayList<>();
            channels.forEach(channel -> inOrder.add(answers.getOrDefault(channel, notTaken(channel))));
            return print(command, inOrder);
        } catch (SQLException e) {
            if (TargetErrors.isMissingTable(e)) {
                throw new UsageException("No Kafka Connect worker has run a channel on " + target
                        + ". For a channel of baton run, give its --relay-dir.");
            }
            throw TargetErrors.stop("Sending the command through " + target, e);
        }
    }

    private List<String> channels(
            ChannelCommand command, List<String> known, Collection<String> chosen, ServerAddress target) {
        if (known.isEmpty() || !known.containsAll(chosen)) {
            throw new UsageException("There is no such channel on " + target + ". It has: "
                    + (known.isEmpty() ? "none" : String.join(", ", known)) + ".");
        }
        List<String> channels = chosen.isEmpty() ? known : List.copyOf(chosen);
        boolean forOne = command == ChannelCommand.SKIP
                || command == ChannelCommand.REPAIR
                || Stream.of(Option.IN_DOUBT, Option.UNTIL_GTIDS, Option.GTIDS).anyMatch(settings::isOnCommandLine);
        if (forOne && channels.size() > 1) {
            throw new UsageException("Name one channel with --channel: " + String.join(" or ", channels) + ".");
        }
        return channels;
    }

    /** A repair can take hours, so there is no limit on a command that a living worker has taken. */
    private Map<String, CommandAnswer> await(CommandTable table, String id, KeyPair keys) throws SQLException {
        Deadline taking = new Deadline(clock, CommandTable.TAKEN_WITHIN);
        Map<String, CommandAnswer> answers = new HashMap<>();
        Set<String> goneWorkers = new HashSet<>();
        while (true) {
            Set<String> busyWorkers = new HashSet<>();
            boolean untaken = false;
            for (CommandTable.Sent row : table.read(id)) {
                if (row.worker() == null) {
                    untaken = true;
                } else if (row.answer() != null) {
                    answers.computeIfAbsent(row.channel(), channel -> decrypt(row, keys));
                } else if (goneWorkers.contains(row.worker())) {
                    answers.put(
                            row.channel(),
                            failure("The task of channel " + row.channel()
                                    + " went away during the command, which may have taken effect. See baton status."));
                } else {
                    busyWorkers.add(row.worker());
                }
            }
            if (untaken && taking.nanosLeft() <= 0) {
                table.withdrawUntaken(id);
            }
            for (String worker : busyWorkers) {
                if (!new ControlRow(table.connection(), worker).isChannelRun()) {
                    goneWorkers.add(worker);
                }
            }
            if ((!untaken && busyWorkers.isEmpty()) || !new Deadline(clock, CommandTable.TAKEN_WITHIN).pause()) {
                return answers;
            }
        }
    }

    private static CommandAnswer decrypt(CommandTable.Sent row, KeyPair keys) {
        try {
            return CommandAnswer.decrypt(String.valueOf(row.answer()), keys);
        } catch (GeneralSecurityException | IllegalArgumentException e) {
            return failure("The worker of channel " + row.channel()
                    + " has given no answer that can be read. See its log, and use its version of baton.");
        }
    }

    private static CommandAnswer notTaken(String channel) {
        return failure("No Kafka Connect worker has taken the command for channel " + channel
                + ", so nothing was done for it. Check that its task is running or failed. For a channel of baton run,"
                + " give its --relay-dir.");
    }

    private static CommandAnswer failure(String message) {
        return new CommandAnswer(ExitStatus.STOPPED, "", message + "\n");
    }

    private int print(ChannelCommand command, List<CommandAnswer> answers) throws IOException {
        List<String> texts = answers.stream()
                .map(CommandAnswer::out)
                .filter(text -> !text.isEmpty())
                .toList();
        if (settings.isOn(Option.JSON)) {
            printAsOneArray(texts);
        } else {
            out.print(String.join(command == ChannelCommand.STATUS ? "\n" : "", texts));
        }
        answers.forEach(answer -> err.print(answer.err()));
        return answers.stream().mapToInt(CommandAnswer::exitStatus).max().orElse(ExitStatus.DONE);
    }

    private void printAsOneArray(List<String> arrays) throws IOException {
        try (JsonReport report = new JsonReport(out)) {
            report.generator().writeStartArray();
            for (String array : arrays) {
                try (JsonParser parser = new JsonFactory().createParser(array)) {
                    parser.nextToken();
                    while (parser.nextToken() == JsonToken.START_OBJECT) {
                        report.generator().copyCurrentStructure(parser);
                    }
                }
            }
            report.generator().writeEndArray();
        }
    }
}
