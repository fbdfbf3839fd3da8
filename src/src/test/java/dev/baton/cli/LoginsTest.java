package dev.baton.cli;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.baton.applier.mysql.ServerAddress;
import dev.baton.applier.mysql.tls.SslMode;
import dev.baton.channel.setup.StageOptions;
import dev.baton.config.Settings;
import java.io.IOException;
import java.io.PrintWriter;
import java.io.Writer;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class LoginsTest {
    private static final String PASSWORD = " p#ä\"'\\%40@:/\n密🔑 ";

    @TempDir
    Path folder;

    private static Arguments arguments(String... args) {
        return Arguments.parse(new PrintWriter(Writer.nullWriter()), args).orElseThrow();
    }

    private static StageOptions plans(Map<String, String> environment, String... args) {
        return new StageOptions(new Settings(arguments(args).settings(), environment));
    }

    @ParameterizedTest
    @ValueSource(strings = {"%s", "%s\n", "%s\r\n", "%s\n \n", "\uFEFF%s\r\n\r\n"})
    void aPasswordFileIsReadAsAnEditorSavedIt(String form) throws IOException {
        Path file = Files.writeString(folder.resolve("password"), form.replace("%s", PASSWORD));

        ServerAddress target = plans(Map.of(), "apply", "--target=mysql://u@db", "--target-password-file=" + file)
                .applyPlan("default")
                .target();

        assertThat(target.password()).isEqualTo(PASSWORD);
        assertThat(target).hasToString("mysql://u@db:3306");
    }

    @Test
    void theUrlBeatsAFileWhichBeatsTheChannelsVariableWhichBeatsTheSharedOne() throws IOException {
        Path file = Files.writeString(folder.resolve("password"), "file");
        Map<String, String> environment = Map.of(
                "BATON_SOURCE_PASSWORD", "shared",
                "BATON_SOURCE_PASSWORD_B", "unused",
                "BATON_SOURCE_PASSWORD_EU_WEST", PASSWORD,
                "BATON_TARGET_PASSWORD", "target");

        StageOptions plans = plans(
                environment,
                "run",
                "--source=a=mysql://u:url@db",
                "--source=b=mysql://u@db",
                "--source=eu-west=mysql://u@db",
                "--source=d=mysql://u@db",
                "--source-password-file=a:" + file,
                "--source-password-file=B:" + file,
                "--target=mysql://u@db");

        assertThat(plans.servers().sources().values())
                .extracting(ServerAddress::password)
                .containsExactly("url", "file", PASSWORD, "shared");
        assertThat(plans.applyPlan("a").target().password()).isEqualTo("target");
    }

    @Test
    void aVariableThatTheLocaleGarbledIsRefused() {
        StageOptions plans = plans(Map.of("BATON_SOURCE_PASSWORD", "p\uFFFD"), "fetch", "--source=mysql://u@db");

        assertThatThrownBy(plans.servers()::sources).hasMessageContainingAll("BATON_SOURCE_PASSWORD", "LC_ALL");
    }

    @Test
    void aChannelsOwnModeBeatsTheSharedOneInAnyOrder() throws IOException {
        Path file = Files.writeString(folder.resolve("my.cnf"), """
                [channel.c]
                source = mysql://u@db
                target_ssl_mode = disabled
                [baton]
                target-ssl-mode = required
                target = mysql://u@db""");

        StageOptions plans = plans(
                Map.of(),
                "run",
                "--config=" + file,
                "--source=a=mysql://u@db",
                "--source=b=mysql://u@db",
                "--source-ssl-mode=a:DISABLED",
                "--source-ssl-mode=REQUIRED");

        assertThat(plans.servers().sources().values())
                .extracting(source -> source.tls().mode())
                .containsExactly(SslMode.REQUIRED, SslMode.DISABLED, SslMode.REQUIRED);
        assertThat(plans.applyPlan("a").target().tls().mode()).isEqualTo(SslMode.REQUIRED);
        assertThat(plans.applyPlan("c").target().tls().mode()).isEqualTo(SslMode.DISABLED);
    }

    @Test
    void theCommandToGoOnWithKeepsWhatOnlyLooksLikeAPassword() {
        assertThat(arguments("run", "--source-password-file=/run/pw", "--replicate-do-db=eu:a@b")
                        .toRepeat())
                .isEqualTo("baton run --source-password-file=/run/pw --replicate-do-db=eu:a@b");
    }
}
