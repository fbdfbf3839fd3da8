package dev.baton.config;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static java.nio.charset.StandardCharsets.UTF_16;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class OptionFileTest {
    @TempDir
    Path folder;

    private Path write(String name, String text) throws IOException {
        return Files.writeString(folder.resolve(name), text);
    }

    private static List<String> read(Path file) {
        return ConfigFile.read(file).stream()
                .map(setting -> setting.channel() + setting.option() + "=" + setting.value())
                .toList();
    }

    /** The values are what my_print_defaults of MySQL 9.7 prints for the lines. */
    @ParameterizedTest
    @CsvSource(delimiter = '|', quoteCharacter = '`', textBlock = """
            x#y                 | x
            "x#y" # z           | x#y
            'it''s'             | it''s
            a\\sb\\\\c\\_d\\"e\\% | a b\\c\\_d"e\\%
            "abc                | "abc
            abc"#def            | abc"#def
            "a"b"               | a"b
            " a "               | ` a `
            "a\\"#b"            | a"#b
            a\\                 | a\\
            a\\#b               | a\\
            'a"b' # c'          | a"b
            "a\\\\" # c         | a\\
            it's # c            | it's # c
            a=b;c               | a=b;c
            "a ; b"             | a ; b
            ""                  | ``
            """)
    void valuesAreReadAsMysqlReadsThem(String typed, String value) throws IOException {
        assertThat(read(write("my.cnf", "[baton]\nreplicate-do-db = " + typed)))
                .containsExactly("--replicate-do-db=" + value);
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            relay_log_purge              | ON
            relay-log-purge = off        | off
            skip-relay-log-purge         | OFF
            skip_relay_log_purge = 0     | ON
            disable-relay-log-purge      | OFF
            enable-relay-log-purge       | ON
            loose-skip-relay-log-purge   | OFF
            loose_relay_log_purge # on   | ON
            """)
    void switchesTakeMysqlsPrefixes(String line, String value) throws IOException {
        assertThat(read(write("my.cnf", "[baton]\nloose-from-the-future = 1\n" + line)))
                .containsExactly("--relay-log-purge=" + value);
    }

    @ParameterizedTest
    @ValueSource(strings = {"\n", "\r\n", "\r"})
    void sectionsRepeatAndOthersAreNotJudged(String lineEnd) throws IOException {
        String text = """
                \uFEFF; first
                [BATON] # ours
                \twriter\t=\tsql\t
                [mysqld]
                skip-networking ; whatever
                init_connect = 'SET x = "#
                [ channel.EU ]
                writer=auto
                [baton]
                writer=rows""";

        assertThat(read(write("my.cnf", text.replace("\n", lineEnd))))
                .containsExactly("--writer=sql", "--writer=rows", "eu--writer=auto");
    }

    @Test
    void includedFilesCountWhereTheyAreNamed() throws IOException {
        Files.createDirectory(folder.resolve("conf.d"));
        write("conf.d/b.cnf", "[baton]\nreplicate-do-db=3\n[mysqld]");
        write("conf.d/a.cnf", "[baton]\nreplicate-do-db=2");
        write("conf.d/a.cnf.bak", "[baton]\nreplicate-do-db=old");
        Path last = write("last", "[baton]\nreplicate-do-db=5");
        Path file = write("my.cnf", """
                [baton]
                replicate-do-db=1
                !includedir %s/conf.d
                replicate-do-db=4
                !include %s""".formatted(folder, last));

        assertThat(ConfigFile.read(file)).extracting(Setting::value).containsExactly("1", "2", "3", "4", "5");
    }

    @Test
    void aMissingIncludeIsRefused() throws IOException {
        for (String directive : List.of("!include ", "!includedir ")) {
            Path file = write("my.cnf", "[baton]\n" + directive + folder.resolve("privacy"));

            assertThatThrownBy(() -> read(file))
                    .isInstanceOf(UsageException.class)
                    .hasMessageContaining("privacy");
        }
    }

    @Test
    void aFileThatIncludesItselfIsRefused() throws IOException {
        Path file = write("my.cnf", "!includedir " + folder);

        assertThatThrownBy(() -> read(file)).isInstanceOf(UsageException.class).hasMessageContaining("include itself");
    }

    @Test
    void otherEncodingsAreRefusedUnlessOnlyACommentShowsThem() throws IOException {
        Path file = folder.resolve("my.cnf");

        Files.writeString(file, "# café\n[baton]\nwriter=sql # é", ISO_8859_1);
        assertThat(read(file)).containsExactly("--writer=sql");
        Files.writeString(file, "[baton]\nreplicate-do-db=café", ISO_8859_1);
        assertThatThrownBy(() -> read(file)).hasMessageContainingAll("line 2", "not UTF-8");
        Files.writeString(file, "[baton]\nwriter=sql", UTF_16);
        assertThatThrownBy(() -> read(file)).hasMessageContaining("not UTF-8");
    }
}
