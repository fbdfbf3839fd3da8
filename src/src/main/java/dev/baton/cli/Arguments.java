package dev.baton.cli;

import dev.baton.channel.UsageException;
import java.io.PrintWriter;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.StringJoiner;
import picocli.CommandLine;
import picocli.CommandLine.Help.Ansi;
import picocli.CommandLine.Model.CommandSpec;
import picocli.CommandLine.Model.OptionSpec;
import picocli.CommandLine.Model.PositionalParamSpec;
import picocli.CommandLine.ParameterException;
import picocli.CommandLine.ParseResult;
import picocli.CommandLine.UnmatchedArgumentException;

/** A parsed command line. The model is built by hand, since reading annotations would slow every start. */
record Arguments(Command command, List<Setting> settings, List<String> files, List<String> typed) {
    private static final int HELP_WIDTH = 110;
    private static final int HELP_NAME_WIDTH = 44;

    /** Returns nothing if the arguments only ask for help or the version, which it then prints. */
    static Optional<Arguments> parse(PrintWriter out, String... args) {
        if (args.length == 0) {
            throw new UsageException("Missing a command.\n" + overview());
        }
        if (List.of("--version", "-V").contains(args[0])) {
            out.println("baton "
                    + Objects.requireNonNullElse(Main.class.getPackage().getImplementationVersion(), "(unpackaged)"));
            return Optional.empty();
        }
        boolean help = List.of("--help", "-h", "help").contains(args[0]);
        if (help && args.length == 1) {
            out.println(overview());
            return Optional.empty();
        }
        Command command = command(args[help ? 1 : 0]);
        CommandLine parser = parser(command);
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
                settings.add(new Setting(option, value, "", ""));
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
            if (argument.equals(Option.IN_DOUBT.toString())) {
                i++;
            } else if (!argument.startsWith(Option.IN_DOUBT + "=")) {
                String masked = Urls.mask(argument);
                line.add(masked.matches("[\\w@%+=:,./-]+") ? masked : "'" + masked.replace("'", "'\\''") + "'");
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
        throw new UsageException("'" + name + "' is no command.\n" + overview());
    }

    private static String overview() {
        StringBuilder text = new StringBuilder("Usage: baton COMMAND [OPTION...]\n")
                .append("A MySQL replica that runs outside the server.\n\n");
        for (Command command : Command.values()) {
            text.append(String.format("  %-12s%s\n", command, command.description()));
        }
        return text.append("\nbaton COMMAND --help lists a command's options; baton --version prints the version.")
                .toString();
    }

    private static ParseResult parse(CommandLine parser, Command command, List<String> args) {
        List<String> normalized = new ArrayList<>();
        for (String argument : args) {
            // As for mysqld, underscores do for dashes. A flag takes a value only behind an equals sign.
            int equals = argument.contains("=") ? argument.indexOf('=') : argument.length();
            Option option = argument.startsWith("--") ? Option.named(argument.substring(2, equals)) : null;
            boolean bare = equals == argument.length();
            normalized.add(
                    option == null
                            ? argument
                            : option + (bare && option.isFlag() ? "=ON" : argument.substring(equals)));
        }
        try {
            return parser.parseArgs(normalized.toArray(String[]::new));
        } catch (UnmatchedArgumentException e) {
            // What follows an unknown option could be its password.
            String first = e.getUnmatched().isEmpty() ? "" : e.getUnmatched().get(0);
            String shown = first.replaceFirst("(?s)^(--[^=]*|-.).*", "$1");
            throw new UsageException(
                    "baton " + command + " does not take '" + shown + "'. See baton " + command + " --help.");
        } catch (ParameterException e) {
            throw new UsageException(e.getMessage() + ". See baton " + command + " --help.");
        }
    }

    private static CommandLine parser(Command command) {
        String operands = command.takes().operands();
        CommandSpec spec = CommandSpec.create().name("baton " + command);
        spec.usageMessage()
                .description(command.description(), "")
                .customSynopsis(("baton " + command + " [OPTION...] " + operands).strip())
                .width(HELP_WIDTH)
                .longOptionsMaxWidth(HELP_NAME_WIDTH)
                .sortOptions(false);
        for (Option option : Option.values()) {
            if (command.takes(option)) {
                spec.addOption(OptionSpec.builder(option.toString())
                        .type(List.class)
                        .auxiliaryTypes(String.class)
                        .arity(option.isFlag() ? "0..1" : "1")
                        .paramLabel(option.label())
                        .description(option.description())
                        .build());
            }
        }
        spec.addOption(OptionSpec.builder("-h", "--help")
                .usageHelp(true)
                .description("Show this help.")
                .build());
        if (!operands.isEmpty()) {
            spec.addPositional(PositionalParamSpec.builder()
                    .type(List.class)
                    .auxiliaryTypes(String.class)
                    .arity("0..*")
                    .paramLabel(operands)
                    .hideParamSyntax(true)
                    .description(command.takes().operandsDescription())
                    .build());
        }
        return new CommandLine(spec).setExpandAtFiles(false).setInterpolateVariables(false);
    }
}
