package dev.baton.channel.reload;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.baton.applier.support.Clock;
import dev.baton.channel.ChannelPlan;
import dev.baton.channel.setup.ChannelPlans;
import dev.baton.config.Option;
import dev.baton.config.Setting;
import dev.baton.config.Settings;
import dev.baton.config.UsageException;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class ConfigurationTest {
    private static final String FILE = """
            [baton]
            target = mysql://u@localhost:1
            relay-dir = DIR/relay
            writer = auto
            replicate-do-db = shop
            [channel.eu_1]
            source = mysql://u@localhost:2
            [channel.us]
            source = mysql://u:own@localhost:3
            writer = sql
            replicate-do-db = billing
            """;

    @TempDir
    Path folder;

    @ParameterizedTest
    @CsvSource(
            delimiter = '|',
            value = {
                "baton        | # a comment                            | ''",
                "channel.new  | source = mysql://u@localhost:4         | ''",
                "channel.eu_1 | writer = auto                          | ''",
                "channel.us   | source-delay = 5                       | us",
                "baton        | source-delay = 5                       | eu_1 us",
                "baton        | writer = rows                          | eu_1",
                "baton        | replicate-do-db = more                 | eu_1",
                "baton        | replicate-ignore-db = US:more          | us",
                "baton        | keep-rows = us:shop.t:id > 1           | us",
                "baton        | ignore-events = shop.t:delete          | eu_1 us",
                "baton        | source-ssl-mode = us:REQUIRED          | us",
                "channel.us   | target = mysql://u:other@localhost:1   | us",
                "baton        | replica-net-timeout = 5                | eu_1 us"
            })
    void aLineChangesOnlyTheChannelsThatItCountsFor(String section, String line, String changed) throws IOException {
        assertThat(changed(read(""), read("[" + section + "]\n" + line))).isEqualTo(changed);
    }

    @Test
    void everyValueOfARepeatableOptionCounts() throws IOException {
        String lines = "[channel.us]\nignore-column = d.t.%s\nignore-column = d.t.z";
        assertThat(changed(read(lines.formatted("a")), read(lines.formatted("b"))))
                .isEqualTo("us");
    }

    @ParameterizedTest
    @CsvSource({"source-password-file, eu_1", "target-password-file, eu_1 us", "mask-key-file, eu_1 us"})
    void theContentOfAFileCounts(String option, String changed) throws IOException {
        String line = "[baton]\n" + option + " = DIR/secret";
        Files.writeString(folder.resolve("secret"), "the first of two secrets");
        Configuration before = read(line);
        assertThat(changed(before, read(line))).isEmpty();
        Files.writeString(folder.resolve("secret"), "the second of two secrets");
        assertThat(changed(before, read(line))).isEqualTo(changed);
    }

    @ParameterizedTest
    @CsvSource({"http, 9306", "relay-dir, elsewhere", "log-format, json", "max-lag, 5", "until-caught-up, ON"})
    void anOptionOfTheProcessNeedsARestart(String option, String value) throws IOException {
        Configuration before = read("");
        Settings next = settings("[baton]\n" + option + " = " + value);
        assertThatThrownBy(() -> before.refuseProcessChanges(next))
                .isInstanceOf(UsageException.class)
                .hasMessageContainingAll("baton.cnf", "--" + option, "Restart baton");
    }

    @Test
    void whatIsNoRegularFileIsNotReadAgain() {
        List<Setting> device = List.of(Setting.of(Option.SOURCE_PASSWORD_FILE, "/dev/null", "", ""));
        assertThatThrownBy(() -> Configuration.refusePipes(device)).hasMessageContaining("Restart baton");
    }

    @Test
    void patternsChooseChannelsAndTheOthersFilesAreNotRead() throws IOException {
        assertThat(chosen("", "*")).containsExactly("eu_1", "us");
        assertThat(chosen("", "us", "EU_?")).containsExactly("eu_1", "us");
        assertThat(chosen("[channel.eu_1]\nsource-password-file = DIR/missing", "u*"))
                .containsExactly("us");
        assertThatThrownBy(() -> chosen("", "eu*", "u_"))
                .isInstanceOf(UsageException.class)
                .hasMessage("--channel: 'u_' matches no channel. The channels are: eu_1, us.");
    }

    private List<String> chosen(String more, String... patterns) throws IOException {
        return new ChannelPlans(settings(more, patterns), Clock.SYSTEM)
                .ofSources(true).stream().map(ChannelPlan::name).toList();
    }

    private static String changed(Configuration before, Configuration after) {
        return String.join(
                " ",
                Stream.of("eu_1", "us")
                        .filter(name -> !before.agreesOn(name, after))
                        .toList());
    }

    private Configuration read(String more) throws IOException {
        Settings settings = settings(more);
        return new Configuration(settings, new ChannelPlans(settings, Clock.SYSTEM).withoutAskingServers(true));
    }

    private Settings settings(String more, String... patterns) throws IOException {
        Path file = Files.writeString(folder.resolve("baton.cnf"), (FILE + more).replace("DIR", folder.toString()));
        List<Setting> commandLine = new ArrayList<>(List.of(Setting.of(Option.CONFIG, file.toString(), "", "")));
        Stream.of(patterns).forEach(pattern -> commandLine.add(Setting.of(Option.CHANNEL, pattern, "", "")));
        return new Settings(commandLine, Map.of());
    }
}
