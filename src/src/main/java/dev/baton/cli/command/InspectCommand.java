package dev.baton.cli.command;

import dev.baton.applier.error.StopException;
import dev.baton.applier.support.Clock;
import dev.baton.applier.support.Printable;
import dev.baton.channel.setup.Channels;
import dev.baton.config.Option;
import dev.baton.config.Settings;
import dev.baton.config.UsageException;
import dev.baton.config.Values;
import dev.baton.io.relay.RelayLog;
import dev.baton.text.ExitStatus;
import dev.baton.tools.explain.OutcomeText;
import dev.baton.tools.inspect.Input;
import dev.baton.tools.inspect.Inspection;
import dev.baton.tools.inspect.Inspection.Detail;
import dev.baton.tools.inspect.JsonListing;
import dev.baton.tools.inspect.Listing;
import dev.baton.tools.inspect.TextListing;
import java.io.IOException;
import java.io.PrintWriter;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;

/** The inspect command. */
public record InspectCommand(Settings settings, PrintWriter out, PrintWriter err, Clock clock) {
    private static final int USUAL_TOP = 10;
    private static final int MOST_TOP = 999_999;

    public int run(List<String> operands) throws IOException {
        List<Input> inputs = new ArrayList<>();
        if (settings.isOnCommandLine(Option.RELAY_DIR)
                || (operands.isEmpty() && settings.isOnCommandLine(Option.CONFIG))) {
            inputs.addAll(ofFolder(Channels.relayDir(settings)));
        }
        for (String operand : operands) {
            inputs.addAll(of(operand));
        }
        if (inputs.isEmpty()) {
            err.println("Reading standard input. To paste a BINLOG block, end it with Ctrl-D.");
            inputs.addAll(of("-"));
        }
        boolean rows = settings.last(Option.ROWS, Values::flag).orElse(true);
        Detail detail = rows ? Detail.ROWS : Detail.EVENTS;
        int top =
                settings.last(Option.TOP, text -> Values.count(text, MOST_TOP)).orElse(USUAL_TOP);
        Listing listing = settings.isOn(Option.JSON) ? new JsonListing(out) : new TextListing(out);
        StopException fault = new Inspection(
                        listing, settings.isOn(Option.SUMMARY) ? Detail.NOTHING : detail, top, out::checkError)
                .run(inputs);
        if (fault != null) {
            out.flush();
            err.println(Printable.lines(fault.getMessage()));
        }
        return fault == null ? ExitStatus.DONE : ExitStatus.STOPPED;
    }

    private List<Input> of(String operand) {
        if (operand.equals("-")) {

            return List.of(Input.ofStream(System.in, "standard input"));
        }
        Path path = Path.of(operand);
        if (Files.isDirectory(path)) {
            return ofFolder(path);
        } else if (!Files.exists(path)) {
            throw new UsageException("There is no file '" + Printable.of(OutcomeText.shortened(operand))
                    + "'. Give a log, a relay folder, or - to paste a BINLOG block on standard input.");
        }
        return List.of(Input.ofFile(path));
    }

    /** A relay folder, or that of one channel in it. */
    private List<Input> ofFolder(Path folder) {
        List<String> known = RelayLog.channelsIn(folder);
        Path whole = folder.toAbsolutePath().normalize();
        Path parent = whole.getParent();
        String name = String.valueOf(whole.getFileName());
        if (known.isEmpty() && parent != null && RelayLog.channelsIn(parent).contains(name)) {
            return List.of(Input.ofRelayLog(parent, name, clock));
        }
        return Channels.among(known, folder, settings).stream()
                .map(channel -> Input.ofRelayLog(folder, channel, clock))
                .toList();
    }
}
