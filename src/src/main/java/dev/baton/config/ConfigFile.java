package dev.baton.config;

import dev.baton.config.Option.Scope;
import dev.baton.config.OptionFile.Line;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import org.slf4j.LoggerFactory;

/** Reads the {@code [baton]} and {@code [channel.NAME]} sections of a my.cnf-style file. Others are not baton's. */
public final class ConfigFile {
    private static final String SHARED = "baton";
    private static final String CHANNEL = "channel";

    private ConfigFile() {}

    /** The settings for all channels, then those for one. */
    static List<Setting> read(Path file) {
        List<Setting> settings = new ArrayList<>();
        boolean found = false;
        for (Line line : OptionFile.read(file)) {
            boolean shared = line.section().equals(SHARED);
            if (shared || line.section().startsWith(CHANNEL + ".")) {
                found = true;
                String channel = shared ? "" : channelOf(line);
                if (line.text() != null) {
                    setting(line, channel).ifPresent(settings::add);
                }
            } else if (line.text() == null) {
                refuseMisspelt(line);
            }
        }
        if (!found) {
            throw new UsageException(file + " has no [baton] or [channel.NAME] section.");
        }
        return Setting.sharedFirst(settings);
    }

    private static String channelOf(Line line) {
        return new Setting(Option.CHANNEL, line.section().substring(CHANNEL.length() + 1), "", line.place())
                .parse(Values::channel);
    }

    /** Taken for another program's, its filters and TLS settings would be dropped without a word. */
    private static void refuseMisspelt(Line header) {
        String firstWord = header.section().split("[\\W_]", 2)[0];
        if (Suggestions.misspelt(firstWord, List.of(CHANNEL)).isPresent()) {
            throw new UsageException(header.place() + ": write a channel's section as [channel.NAME].");
        }
        if (Suggestions.misspelt(firstWord, List.of(SHARED)).isPresent()) {
            throw new UsageException(header.place() + ": baton's sections are [baton] and [channel.NAME].");
        }
    }

    /** Refuses a line whose value would not be what its author meant. */
    public static void refuseMisread(Line line) {
        if (TextFile.isGarbled(String.valueOf(line.text()))) {
            throw refuse(line, TextFile.notUtf8(line.file()));
        } else if (line.hasSemicolonComment()) {
            throw refuse(line, "MySQL reads a ; as part of the value. Start a comment with #, or quote the value.");
        }
    }

    public static Optional<Setting> setting(Line line, String channel) {
        refuseMisread(line);
        OptionName name = OptionName.of(line.name());
        Option option = name.option();
        if (option == null && name.loose()) {
            LoggerFactory.getLogger(ConfigFile.class).warn("{}: ignored: {}", line.place(), describeUnknown(line));
            return Optional.empty();
        } else if (option == null) {
            throw refuse(line, describeUnknown(line) + " Write NAME = VALUE, with a name from baton run --help.");
        }
        String value = line.value();
        if (option.scope() == Scope.COMMAND) {
            throw refuse(line, option + " is for one call. Give it on the command line.");
        } else if (option.scope() == Scope.PROCESS && !channel.isEmpty()) {
            throw refuse(line, option + " is for all channels. Move it to [baton].");
        } else if (option.isFlag()) {
            value = name.switchValue(value == null ? "" : value);
        } else if (value == null) {
            throw refuse(line, option + " needs a value. Write " + name.typed() + " = " + option.label() + ".");
        }
        return Optional.of(Setting.of(option, value, channel, line.place()));
    }

    /** A malformed line could be a password, or a piece of one, so it is repeated only if it looks like an option. */
    private static String describeUnknown(Line line) {
        String word = line.name().split("[^\\w-]", 2)[0];
        Optional<String> meant =
                OptionName.of(word.replaceFirst("^-+", "")).nearest(option -> option.scope() != Scope.COMMAND);
        if (meant.isEmpty() && (line.value() == null || !word.equals(line.name()))) {
            return "this line sets no option.";
        }
        return "'" + word + "' starts a line that sets no option."
                + Suggestions.didYouMean("", meant.filter(name -> !name.equals(word)));
    }

    public static UsageException refuse(Line line, String why) {
        return new UsageException(line.place() + ": " + why);
    }
}
