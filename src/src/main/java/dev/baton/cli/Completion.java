package dev.baton.cli;

import dev.baton.applier.mysql.tls.SslMode;
import dev.baton.applier.plan.options.ApplierOptions;
import dev.baton.applier.plan.types.Semantics;
import dev.baton.applier.plan.types.TypeConversion;
import dev.baton.config.Option;
import dev.baton.config.UsageException;
import dev.baton.copy.scan.RowMetadata;
import dev.baton.filters.Shell;
import dev.baton.text.ExitStatus;
import dev.baton.text.LogFormat;
import java.io.PrintWriter;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** The completion command: writes a shell's script from the commands and options that the parser knows. */
final class Completion {
    private static final List<String> SHELLS = List.of("bash", "zsh", "fish");

    private static final String BASH = """
            _baton() {
              local word=${COMP_WORDS[COMP_CWORD]} option=${COMP_WORDS[COMP_CWORD - 1]} words='' files=''
              COMPREPLY=()
              # Bash makes an equals sign a word of its own.
              if [[ $word == = ]]; then word=''; elif [[ $option == = ]]; then option=${COMP_WORDS[COMP_CWORD - 2]}; fi
              if ((COMP_CWORD == 1)) || [[ $option == help ]]; then
                words='%s help --help --version'
              else
                case ${COMP_WORDS[1]}/${option//_/-} in
            %s    esac
              fi
              if [[ $files && $word != -* ]]; then
                compopt -o "$files" 2>/dev/null
              else
                # shellcheck disable=SC2207 # no word has a space or a wildcard
                COMPREPLY=($(compgen -W "$words" -- "$word"))
              fi
              return 0
            }
            complete -F _baton baton
            """;

    private static final String ZSH = """
            #compdef baton
            _baton() {
              if ((CURRENT == 2)); then
                local -a names=(%s)
                _describe command names
                return
              fi
              shift words
              ((CURRENT--))
              case $words[1] in
            %s  esac
            }
            if [[ $funcstack[1] == _baton ]]; then _baton "$@"; else compdef _baton baton; fi
            """;

    private Completion() {}

    static int print(List<String> operands, PrintWriter out) {
        out.print(
                switch (String.join(" ", operands)) {
                    case "bash" -> bash();
                    case "zsh" -> zsh();
                    case "fish" -> fish();
                    default -> throw new UsageException("Name one shell: " + String.join(", ", SHELLS) + ".");
                });
        return ExitStatus.DONE;
    }

    private static String bash() {
        StringBuilder cases = new StringBuilder();
        for (Option option : Option.values()) {
            if (!option.isFlag()) {
                String files = option.label().equals("DIR") ? "dirnames" : takesFile(option) ? "default" : "";
                cases.append("      */%s) words='%s' files=%s ;;\n".formatted(option, choices(option), files));
            }
        }
        for (Command command : Command.values()) {
            cases.append("      %s/*) words='%s --help %s' files=%s ;;\n"
                    .formatted(
                            command, spaced(options(command)), choices(command), takesFiles(command) ? "default" : ""));
        }
        return BASH.formatted(spaced(List.of(Command.values())), cases);
    }

    private static String zsh() {
        List<String> names = new ArrayList<>();
        StringBuilder cases = new StringBuilder();
        for (Command command : Command.values()) {
            names.add(Shell.quote(command + ":" + command.description()));
            List<String> specs = new ArrayList<>(List.of("--help"));
            for (Option option : options(command)) {
                String description = "[" + option.description().replaceAll("[\\[\\]:\\\\]", "\\\\$0") + "]";
                String values =
                        option.label().equals("DIR") ? "_files -/" : zshValues(takesFile(option), choices(option));
                specs.add(Shell.quote(
                        "*" + option + (option.isFlag() ? description : "=" + description + ":value:" + values)));
            }
            specs.add(Shell.quote("*:operand:" + zshValues(takesFiles(command), choices(command))));
            cases.append("    %s) _arguments %s ;;\n".formatted(command, String.join(" \\\n      ", specs)));
        }
        return ZSH.formatted(spaced(names), cases);
    }

    private static String zshValues(boolean files, String choices) {
        return files ? "_files" : "(" + choices + ")";
    }

    private static String fish() {
        StringBuilder script = new StringBuilder("complete -c baton -f\n");
        for (Command command : Command.values()) {
            script.append("complete -c baton -n __fish_use_subcommand -a %s -d %s\n"
                    .formatted(command, Shell.quote(command.description())));
            String rule = "complete -c baton -n '__fish_seen_subcommand_from " + command + "' ";
            script.append(rule + (takesFiles(command) ? "-F" : "-a " + Shell.quote(choices(command))) + "\n");
            for (Option option : options(command)) {
                boolean path = takesFile(option) || option.label().equals("DIR");
                String value = option.isFlag() ? "" : path ? " -rF" : " -xa " + Shell.quote(choices(option));
                script.append(rule + "-l " + option.toString().substring(2) + value + " -d "
                        + Shell.quote(option.description()) + "\n");
            }
        }
        return script.toString();
    }

    private static List<Option> options(Command command) {
        return Stream.of(Option.values()).filter(command::heeds).toList();
    }

    private static boolean takesFile(Option option) {
        return option.label().endsWith("FILE");
    }

    private static boolean takesFiles(Command command) {
        return command.syntax().operands().contains("FILE");
    }

    private static String choices(Command command) {
        return switch (command) {
            case COMPLETION -> spaced(SHELLS);
            case EXPLAIN -> "type filter";
            default -> "";
        };
    }

    private static String choices(Option option) {
        return switch (option) {
            case START -> "copy earliest latest";
            case SEMANTICS -> lowerCase(Semantics.values());
            case WRITER -> lowerCase(ApplierOptions.Writer.values());
            case IN_DOUBT -> lowerCase(ApplierOptions.InDoubt.APPLIED, ApplierOptions.InDoubt.RETRY);
            case BINLOG_ROW_METADATA -> spaced(List.of(RowMetadata.values()));
            case LOG_FORMAT -> lowerCase(LogFormat.values());
            case STAGE -> "io sql";
            case REPLICA_EXEC_MODE -> spaced(List.of(ApplierOptions.ExecMode.values()));
            case REPLICA_TYPE_CONVERSIONS -> spaced(List.of(TypeConversion.values()));
            case SOURCE_SSL_MODE, TARGET_SSL_MODE -> spaced(List.of(SslMode.values()));
            default -> "";
        };
    }

    private static String lowerCase(Enum<?>... values) {
        return spaced(List.of(values)).toLowerCase(Locale.ROOT);
    }

    private static String spaced(List<?> words) {
        return words.stream().map(String::valueOf).collect(Collectors.joining(" "));
    }
}
