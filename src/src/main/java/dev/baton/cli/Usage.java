package dev.baton.cli;

import dev.baton.config.Option;
import java.util.List;
import picocli.CommandLine;
import picocli.CommandLine.Model.CommandSpec;
import picocli.CommandLine.Model.OptionSpec;
import picocli.CommandLine.Model.PositionalParamSpec;

/** The help texts, and picocli's model of each command. It is built by hand, since annotations slow every start. */
final class Usage {
    private static final int HELP_WIDTH = 110;
    private static final int HELP_NAME_WIDTH = 44;

    private Usage() {}

    static String overview() {
        StringBuilder text = new StringBuilder("Usage: baton COMMAND [OPTION...]\n")
                .append("A MySQL replica that runs outside the server.\n\n");
        for (Command command : Command.values()) {
            text.append(String.format("  %-12s%s\n", command, command.description()));
        }
        return text.append("\nbaton COMMAND --help lists a command's options; baton --version prints the version.")
                .toString();
    }

    static CommandLine parser(Command command) {
        String operands = command.syntax().operands();
        CommandSpec spec = CommandSpec.create().name("baton " + command);
        spec.usageMessage()
                .description(command.description(), "")
                .customSynopsis(("baton " + command + " [OPTION...] " + operands).strip())
                .width(HELP_WIDTH)
                .longOptionsMaxWidth(HELP_NAME_WIDTH)
                .sortOptions(false);
        if (!command.syntax().tolerated().isEmpty()) {
            spec.usageMessage().footer("", "The other options of run are accepted too, and have no effect here.");
        }
        for (Option option : Option.values()) {
            if (command.takes(option)) {
                spec.addOption(OptionSpec.builder(option.toString())
                        .type(List.class)
                        .auxiliaryTypes(String.class)
                        .arity(option.isFlag() ? "0..1" : "1")
                        .paramLabel(option.label())
                        .description(option.description())
                        .hidden(!command.heeds(option))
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
                    .description(command.syntax().operandsDescription())
                    .build());
        }
        return new CommandLine(spec).setExpandAtFiles(false).setInterpolateVariables(false);
    }
}
