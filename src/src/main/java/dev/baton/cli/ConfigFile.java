package dev.baton.cli;

import dev.baton.channel.UsageException;
import dev.baton.cli.Option.Scope;
import java.io.IOException;
import java.io.StringReader;
import java.nio.charset.CharacterCodingException;
import java.nio.file.Files;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import org.apache.commons.configuration2.INIConfiguration;
import org.apache.commons.configuration2.ex.ConfigurationException;
import org.apache.commons.configuration2.tree.ImmutableNode;

/** Reads the {@code [baton]} and {@code [channel.NAME]} sections of a my.cnf-style file. Others are not baton's. */
final class ConfigFile {
    private static final String CHANNEL_PREFIX = "channel.";

    private ConfigFile() {}

    /** The settings of {@code [baton]}, then those of the channels. */
    static List<Setting> read(Path file) {
        List<Setting> shared = new ArrayList<>();
        List<Setting> ofChannels = new ArrayList<>();
        boolean found = false;
        for (ImmutableNode section : parse(file)) {
            String name = section.getNodeName().strip().toLowerCase(Locale.ROOT);
            String origin = file + ", [" + name + "]";
            if (section.getValue() != null) {
                refuseStray(file, name);
            } else if (name.equals("baton")) {
                found = true;
                section.forEach(line -> shared.add(setting(line, "", origin)));
            } else if (name.startsWith(CHANNEL_PREFIX)) {
                found = true;
                String channel = new Setting(Option.CHANNEL, name.substring(CHANNEL_PREFIX.length()), "", origin)
                        .parse(Values::channel);
                section.forEach(line -> ofChannels.add(setting(line, channel, origin)));
            } else if (name.matches("channel\\b.*|channel_.*")) {
                throw new UsageException(origin + ": write a channel's section as [channel.NAME].");
            }
        }
        if (!found) {
            throw new UsageException(file + " has no [baton] or [channel.NAME] section.");
        }
        shared.addAll(ofChannels);
        return shared;
    }

    private static ImmutableNode parse(Path file) {
        INIConfiguration ini =
                INIConfiguration.builder().setSectionInLineCommentsAllowed(true).build();
        ini.setSeparatorUsedInInput("=");
        try {
            ini.read(new StringReader(Files.readString(file).replace("\uFEFF", "")));
        } catch (NoSuchFileException e) {
            throw new UsageException("--config: there is no file " + file + ".");
        } catch (CharacterCodingException e) {
            throw new UsageException("--config: " + file + " is not UTF-8 text. Save it as that.");
        } catch (IOException | ConfigurationException e) {
            throw new UsageException("--config: cannot read " + file + ": " + e);
        }
        return ini.getNodeModel().getNodeHandler().getRootNode();
    }

    /** A my.cnf may start with {@code !include} lines, which are the server's business. */
    private static void refuseStray(Path file, String key) {
        if (!key.startsWith("!")) {
            throw new UsageException(file + ": '" + firstWord(key) + "' stands before any section. Put [baton] first.");
        }
    }

    private static Setting setting(ImmutableNode line, String channel, String origin) {
        Option option = Option.named(line.getNodeName());
        if (option == null) {
            throw new UsageException(origin + ": '" + firstWord(line.getNodeName())
                    + "' starts a line that sets no option. Write NAME = VALUE, with a name from baton run --help.");
        }
        if (option.scope() == Scope.COMMAND) {
            throw new UsageException(origin + ": " + option + " is for one call. Give it on the command line.");
        }
        if (option.scope() == Scope.PROCESS && !channel.isEmpty()) {
            throw new UsageException(origin + ": " + option + " is for all channels. Move it to [baton].");
        }
        return new Setting(option, String.valueOf(line.getValue()), channel, origin);
    }

    /** The rest of a malformed line could hold a password. */
    private static String firstWord(String key) {
        return key.replaceFirst("(?s)[\\s:@].*", "");
    }
}
