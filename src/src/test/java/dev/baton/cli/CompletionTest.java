package dev.baton.cli;

import static org.assertj.core.api.Assertions.assertThat;

import dev.baton.lab.sandbox.Programs;
import java.io.PrintWriter;
import java.io.StringWriter;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class CompletionTest {
    @ParameterizedTest
    @CsvSource({
        "fet, fetch",
        "help fet, fetch",
        "run --semantics =, safe native",
        "run --writer = s, sql",
        "run --writer r, rows",
        "run --writer = sql --seman, --semantics",
        "run --preserve-gtids --seman, --semantics",
        "fetch --seman, ''",
        "apply --seman, --semantics",
        "completion z, zsh"
    })
    void bashCompletes(String words, String offered) {
        assertThat(String.join(" ", offers(words))).isEqualTo(offered);
    }

    @Test
    void bashOffersExactlyTheOptionsOfEachCommand() {
        for (Command command : Command.values()) {
            List<String> expected = new ArrayList<>(List.of("--help"));
            command.syntax().options().forEach(option -> expected.add(option.toString()));
            assertThat(offers(command + " --")).containsExactlyInAnyOrderElementsOf(expected);
        }
    }

    @ParameterizedTest
    @ValueSource(strings = {"zsh", "fish"})
    void otherShellsGetEveryCommand(String shell) {
        assertThat(script(shell))
                .contains(Stream.of(Command.values()).map(Command::toString).toList());
    }

    private static List<String> offers(String words) {
        String call = "COMP_WORDS=(baton " + words + "); COMP_CWORD=$((${#COMP_WORDS[@]} - 1)); _baton;"
                + " for word in \"${COMPREPLY[@]}\"; do echo \"$word\"; done";
        return Programs.run(List.of("bash", "-c", script("bash") + call))
                .lines()
                .toList();
    }

    private static String script(String shell) {
        StringWriter out = new StringWriter();
        assertThat(Main.run(new PrintWriter(out), new PrintWriter(out), "completion", shell))
                .isZero();
        return out.toString();
    }
}
