package dev.baton.lab.scenario;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.baton.config.UsageException;
import dev.baton.lab.Scenario;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class ScenarioFileTest {
    private static final String STEADY = "[lab]|profile = steady|rate = 10|duration = 2s|";

    @TempDir
    Path folder;

    @Test
    void everyExampleIsValid() throws IOException {
        for (String name : Scenario.EXAMPLES) {
            assertThat(ScenarioFile.read(name, false).variants()).as(name).hasSizeGreaterThan(1);
        }
        Scenario cap = ScenarioFile.read("cap", false);
        assertThat(cap.load().transactions()).isEqualTo(30_000);
        assertThat(cap.variants().get(0).options()).containsExactly("--max-transactions-per-second=500");
    }

    @Test
    void readsAFileAsWindowsSavesItAndKeepsTheCaseOfNames() throws IOException {
        Scenario scenario = read(
                "\uFEFF[Lab]\r|Profile=RAMP \r|start_rate = '10'\r|rate=30 # each second\r|duration=1m\r|"
                        + "[Setting.No Batches]\r|skip-batching\r|[native]\r|replica_parallel_workers=2\r|source-delay=1m",
                false);
        assertThat(scenario.load().transactions()).isEqualTo(1200);
        assertThat(scenario.variants())
                .containsExactly(
                        new Scenario.Baton("No Batches", List.of("--batching=OFF")),
                        new Scenario.Native("native", List.of("--replica-parallel-workers=2"), 60));
    }

    @ParameterizedTest
    @CsvSource(
            delimiterString = " => ",
            quoteCharacter = '"',
            value = {
                "rate = 1,000 => line 5, [lab]: rate: '1,000' is not a number",
                "rate = 1.000 => without grouping",
                "rate = 0 => no transactions",
                "duration = 48h => from 10ms to 24h",
                "duration = 24h|sample-every = 10ms => Raise sample-every",
                "duraton = 5s => Did you mean duration?",
                "burst-rate = 5 => profile steady has no use for burst-rate",
                "profile = burst => needs a line such as burst-rate = 2000",
                "profile = recorded|binlog = absent => there is no file",
                "rate = 5 ; slow => Start a comment with #",
                "latency = 5ms => belong in a [setting.NAME] section",
                "[setting.a]|rate = 5 => Move it to [lab]",
                "[setting.a]|latency = soon => line 6, [setting.a]: --latency",
                "[setting.a]|target = mysql://root@db => not for a scenario",
                "[setting.a]|[native.A] => an earlier section has this name",
                "[settings.a] => sections are [lab], [setting.NAME] and [native.NAME]",
                "[native]|datadir = data => a native replica takes source-delay"
            })
    void namesWhatIsWrong(String lines, String complaint) {
        assertThatThrownBy(() -> read(STEADY + lines, false))
                .isInstanceOf(UsageException.class)
                .hasMessageContaining(complaint);
    }

    @ParameterizedTest
    @ValueSource(strings = {"[native]", "[setting.a]|replicate-do-db = shop", "[setting.a]|preserve-gtids"})
    void keepsWhatReachesBeyondItsSchemaFromNamedServers(String lines) throws IOException {
        assertThat(read(STEADY + lines, false).variants()).hasSize(1);
        assertThatThrownBy(() -> read(STEADY + lines, true)).hasMessageContaining("throwaway servers");
    }

    private Scenario read(String lines, boolean onNamedServers) throws IOException {
        Path file = Files.writeString(folder.resolve("scenario.cnf"), lines.replace('|', '\n'));
        return ScenarioFile.read(file.toString(), onNamedServers);
    }
}
