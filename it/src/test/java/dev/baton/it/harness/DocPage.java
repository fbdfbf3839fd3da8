package dev.baton.it.harness;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.regex.Pattern;

/** A page in docs, so that a test can run the very commands that it shows. */
public record DocPage(String text) {
    private static final Pattern COMMAND = Pattern.compile("(?m)^(?:\\$ )?(?:\\./)?baton ((?:.*\\\\\n)*.*)");

    public static DocPage read(String file) {
        try {
            return new DocPage(Files.readString(Path.of("..", "docs", file)));
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    /** Puts a test's server or folder in the place of the page's example, which must be there. */
    public DocPage replacing(String example, String actual) {
        assertThat(text).contains(example);
        return new DocPage(text.replace(example, actual));
    }

    /** The contents of the fenced blocks in a language, such as sql or ini. */
    public List<String> blocks(String language) {
        return Pattern.compile("(?ms)^```" + language + "\n(.*?)^```")
                .matcher(text)
                .results()
                .map(block -> block.group(1))
                .toList();
    }

    /** The arguments of each call of baton in the sh and console blocks, as a shell splits them. */
    public List<List<String>> commands() {
        return blocks("(?:sh|console)").stream()
                .flatMap(block -> COMMAND.matcher(block).results())
                .map(command -> words(command.group(1)))
                .toList();
    }

    /** The first call of a command, such as run. */
    public List<String> command(String name) {
        return commands().stream()
                .filter(arguments -> arguments.get(0).equals(name))
                .findFirst()
                .orElseThrow(() -> new AssertionError("The page has no baton " + name));
    }

    private static List<String> words(String arguments) {
        try (BatonProcess shell = BatonProcess.startCommand(List.of("bash", "-c", "printf '%s\\0' " + arguments))) {
            return List.of(shell.await().assertSuccess().out().split("\0"));
        }
    }
}
