package dev.baton.admin.remote;

import dev.baton.channel.control.DynamicOption;
import dev.baton.config.Option;
import dev.baton.config.Setting;
import java.io.IOException;
import java.io.StringReader;
import java.io.StringWriter;
import java.util.ArrayList;
import java.util.EnumSet;
import java.util.List;
import java.util.Properties;
import java.util.Set;
import java.util.stream.Stream;

/**
 * A command on its way to a worker.
 *
 * @param publicKey the sender's, for which the answer is encrypted
 */
record CommandRequest(ChannelCommand command, List<Setting> settings, List<String> operands, String publicKey) {
    private static final Set<Option> PASSED_ON = EnumSet.of(
            Option.JSON,
            Option.STAGE,
            Option.WAIT,
            Option.IN_DOUBT,
            Option.CLEAR,
            Option.CANCEL,
            Option.DRY_RUN,
            Option.GTIDS,
            Option.CAUGHT_UP);

    /** Both sides drop all other options: no login goes to the target, and no sender chooses a worker's files. */
    CommandRequest {
        settings = settings.stream()
                .filter(setting -> PASSED_ON.contains(setting.option())
                        || Stream.of(DynamicOption.values()).anyMatch(one -> one.option() == setting.option()))
                .toList();
    }

    String encode() throws IOException {
        Properties values = new Properties();
        values.setProperty("command", command.name());
        values.setProperty("key", publicKey);
        for (int i = 0; i < settings.size(); i++) {
            values.setProperty("option." + i, settings.get(i).option().name());
            values.setProperty("value." + i, settings.get(i).value());
        }
        for (int i = 0; i < operands.size(); i++) {
            values.setProperty("operand." + i, operands.get(i));
        }
        StringWriter text = new StringWriter();
        values.store(text, null);
        return text.toString();
    }

    /** @throws IllegalArgumentException if this version has no such command or option */
    static CommandRequest decode(String text) throws IOException {
        Properties values = new Properties();
        values.load(new StringReader(text));
        List<Setting> settings = new ArrayList<>();
        for (int i = 0; values.containsKey("option." + i); i++) {
            Option option = Option.valueOf(values.getProperty("option." + i));
            settings.add(new Setting(option, values.getProperty("value." + i, ""), "", ""));
        }
        List<String> operands = new ArrayList<>();
        while (values.containsKey("operand." + operands.size())) {
            operands.add(values.getProperty("operand." + operands.size()));
        }
        return new CommandRequest(
                ChannelCommand.valueOf(values.getProperty("command", "")),
                settings,
                operands,
                values.getProperty("key", ""));
    }
}
