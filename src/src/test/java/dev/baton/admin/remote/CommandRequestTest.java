package dev.baton.admin.remote;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.baton.config.Option;
import dev.baton.config.Setting;
import java.io.IOException;
import java.security.GeneralSecurityException;
import java.security.KeyPair;
import java.util.Base64;
import java.util.List;
import org.junit.jupiter.api.Test;

class CommandRequestTest {
    @Test
    void aRequestCarriesNoLoginAndNoPath() throws IOException {
        Setting delay = new Setting(Option.SOURCE_DELAY, "1h", "", "");
        List<Setting> typed = List.of(
                new Setting(Option.TARGET, "mysql://a:hunter2@b", "", ""),
                new Setting(Option.CONFIG, "baton.cnf", "", ""),
                delay);
        List<String> operands = List.of("shop.`ä = b\n`", "");
        String text = new CommandRequest(ChannelCommand.SET, typed, operands, "key").encode();
        assertThat(text).doesNotContain("hunter2", "baton.cnf");
        assertThat(CommandRequest.decode(text))
                .isEqualTo(new CommandRequest(ChannelCommand.SET, List.of(delay), operands, "key"));
    }

    @Test
    void onlyTheSenderCanReadTheAnswer() throws GeneralSecurityException {
        KeyPair sender = CommandAnswer.newKeys();
        CommandAnswer answer = new CommandAnswer(1, "Duplicate entry 'ann@example.com' 😀\n", " 2 3\n");
        String text = answer.encryptFor(CommandAnswer.publicKeyOf(sender));
        assertThat(new String(Base64.getDecoder().decode(text.substring(text.indexOf(' ') + 1)), ISO_8859_1))
                .doesNotContain("example");
        assertThat(CommandAnswer.decrypt(text, sender)).isEqualTo(answer);
        assertThatThrownBy(() -> CommandAnswer.decrypt(text, CommandAnswer.newKeys()))
                .isInstanceOf(GeneralSecurityException.class);
    }
}
