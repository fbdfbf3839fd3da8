package dev.baton.cli;

import dev.baton.config.Option;
import dev.baton.config.OptionName;
import dev.baton.config.Setting;
import dev.baton.config.Suggestions;
import dev.baton.config.TextFile;
import dev.baton.config.Urls;
import dev.baton.config.UsageException;
import dev.baton.filters.Shell;
import java.io.PrintWriter;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.StringJoiner;
import java.util.stream.Collectors;
import org.slf4j.LoggerFactory;
import picocli.CommandLine;
import picocli.CommandLine.Help.Ansi;
import picocli.CommandLine.Model.OptionSpec;
import picocli.CommandLine.ParameterException;
import picocli.CommandLine.ParseResult;
import picocli.CommandLine.UnmatchedArgumentException;

/** A parsed command line. */
record Arguments(Command command, List<Setting> settings, List<String> operands, List<String> typed) {

    /** Returns nothing if the arguments only ask for help or the version, which it then prints. */
    static Optional<Arguments> parse(PrintWriter out, String... args) {
        if (args.length == 0) {
            throw new UsageException("Missing a command.\n" + Usage.overview());
        }
        if (List.of("--version", "-V").contains(args[0])) {
            out.println("baton "
                    + Objects.requireNonNullElse(Main.class.getPackage().getImplementationVersion(), "(unpackaged)"));
            return Optional.empty();
        }
        boolean help = List.of("--help", "-h", "help").contains(args[0]);
        if (help && args.length == 1) {
            out.println(Usage.overview());
            return Optional.empty();
        }
        Command command = command(args[help ? 1 : 0]);
        CommandLine parser = Usage.parser(command);
        List<String> rest = help ? List.of("--help") : List.of(args).subList(1, args.length);
        ParseResult result = parse(parser, command, rest);
        if (result.isUsageHelpRequested()) {
            parser.usage(out, Ansi.OFF);
            return Optional.empty();
        }
        List<Setting> settings = new ArrayList<>();
        for (Option option : Option.values()) {
            OptionSpec matched = result.matchedOption(option.toString());
            for (String value : matched == null ? List.<String>of() : matched.stringValues()) {
                settings.add(Setting.of(option, value, "", ""));
            }
        }
        return Optional.of(
                new Arguments(command, settings, result.matchedPositionalValue(0, List.of()), List.of(args)));
    }

    /** The same call for a shell, without passwords, and without an answer that was meant for an earlier stop. */
    String toRepeat() {
        StringJoiner line = new StringJoiner(" ").add("baton");
        for (int i = 0; i < typed.size(); i++) {
            String argument = typed.get(i);
            String[] parts = argument.split("=", 2);
            if (argument.startsWith("--")
                    && OptionName.of(parts[0].substring(2)).option() == Option.IN_DOUBT) {
                i += parts.length == 1 ? 1 : 0;
            } else {
                String masked = argument.contains("mysql://") ? Urls.mask(argument) : argument;
                line.add(Shell.quoteIfNeeded(masked));
            }
        }
        return line.toString();
    }

    private static Command command(String name) {
        for (Command command : Command.values()) {
            if (command.toString().equals(name)) {
                return command;
            }
        }
        List<String> names =
                Arrays.stream(Command.values()).map(Command::toString).collect(Collectors.toList());
        names.addAll(List.of("--help", "--version"));
        throw new UsageException("'" + withoutValue(name) + "' is no command."
                + Suggestions.didYouMean("", Suggestions.nearest(name, names)) + "\n" + Usage.overview());
    }

    private static ParseResult parse(CommandLine parser, Command command, List<String> args) {
        List<String> normalized = new ArrayList<>();
        for (int i = 0; i < args.size(); i++) {
            if (TextFile.isGarbled(args.get(i))) {
                throw new UsageException("Argument " + (i + 2) + TextFile.NOT_IN_LOCALE);
            }
            normalize(command, args.get(i)).ifPresent(normalized::add);
        }
        String help = " See baton " + command + " --help.";
        try {
            return parser.parseArgs(normalized.toArray(String[]::new));
        } catch (UnmatchedArgumentException e) {
            throw new UsageException(describeUnknown(
                            command,
                            e.getUnmatched().isEmpty() ? "" : e.getUnmatched().get(0))
                    + help);
        } catch (ParameterException e) {
            throw new UsageException(e.getMessage() + "." + help);
        }
    }

    /** Reads an option's name as mysqld would. A switch takes a value only behind an equals sign. */
    private static Optional<String> normalize(Command command, String argument) {
        if (!argument.startsWith("--")) {
            return Optional.of(argument);
        }
        String[] parts = argument.substring(2).split("=", 2);
        OptionName name = OptionName.of(parts[0]);
        Option option = name.option();
        if (name.loose() && (option == null || !command.takes(option))) {
            LoggerFactory.getLogger(Arguments.class).warn("Ignored: {}", describeUnknown(command, argument));
            return Optional.empty();
        } else if (option == null) {
            return Optional.of(argument);
        } else if (option.isFlag()) {
            return Optional.of(option + "=" + name.switchValue(parts.length == 1 ? "" : parts[1]));
        }
        return Optional.of(parts.length == 1 ? option.toString() : option + "=" + parts[1]);
    }

    private static String describeUnknown(Command command, String argument) {
        String refusal = "baton " + command + " does not take '" + withoutValue(argument) + "'.";
        OptionName name =
                OptionName.of(argument.replaceFirst("^[-\u2013\u2014]+", "").split("=", 2)[0]);
        Option option = name.option();
        if (option == null || command.takes(option)) {
            return refusal + Suggestions.didYouMean("--", name.nearest(command::takes));
        }
        List<String> others = Arrays.stream(Command.values())
                .filter(other -> other.heeds(option))
                .map(Command::toString)
                .toList();
        return refusal + " That is an option of " + String.join(", ", others) + ".";
    }

    /** What follows an unknown option could be a password, as in MySQL's {@code -pSECRET}. */
    private static String withoutValue(String argument) {
        return argument.replaceFirst("(?s)^(-p|[^=]*).*", "$1");
    }
}
