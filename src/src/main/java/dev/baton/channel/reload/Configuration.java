package dev.baton.channel.reload;

import dev.baton.applier.mysql.ServerAddress;
import dev.baton.applier.plan.rules.RowRules;
import dev.baton.channel.ChannelPlan;
import dev.baton.channel.setup.Channels;
import dev.baton.config.Option;
import dev.baton.config.Option.Scope;
import dev.baton.config.Setting;
import dev.baton.config.Settings;
import dev.baton.config.TextFile;
import dev.baton.config.UsageException;
import java.nio.ByteBuffer;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.EnumMap;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;

/** What the options, and the files that they name, said at one time. It holds secrets, and is only ever compared. */
final class Configuration {
    private final Settings settings;
    private final Map<Option, List<Setting>> byOption = new EnumMap<>(Option.class);
    private final Map<String, ByteBuffer> files = new HashMap<>();
    private final Map<String, Map<Option, List<?>>> channels = new HashMap<>();

    Configuration(Settings settings, List<ChannelPlan> plans) {
        this.settings = settings;
        for (Setting setting : settings.inOrder()) {
            byOption.computeIfAbsent(setting.option(), unused -> new ArrayList<>())
                    .add(setting);
        }
        plans.forEach(plan -> channels.put(plan.name(), valuesOf(plan)));
    }

    /** Whether both have the channel, with the same value of every option that counts for it. */
    boolean agreesOn(String channel, Configuration other) {
        return channels.containsKey(channel) && channels.get(channel).equals(other.channels.get(channel));
    }

    /** The timeout is left out: it is part of each server's address, so the channels restart for it. */
    void refuseProcessChanges(Settings next) {
        for (Option option : Option.values()) {
            if (option.scope() == Scope.PROCESS
                    && option != Option.REPLICA_NET_TIMEOUT
                    && !settings.last(option, text -> text).equals(next.last(option, text -> text))) {
                Setting now = next.lastSetting(option, Settings.ANY_CHANNEL);
                throw new UsageException(
                        (now == null ? "" : now.origin() + ": ") + option
                                + " is for the whole process, and a reload cannot change it. Restart baton, or undo that change.");
            }
        }
    }

    /** A second reading of a pipe would find nothing, or wait for ever. */
    static void refusePipes(List<Setting> settings) {
        for (Setting setting : settings) {
            if (namesFile(setting)) {
                Path file = setting.parse(Path::of);
                if (Files.exists(file) && !Files.isRegularFile(file) && !Files.isDirectory(file)) {
                    throw new UsageException(setting + ": " + file
                            + " is no regular file, so it cannot be read again. Restart baton instead.");
                }
            }
        }
    }

    private static boolean namesFile(Setting setting) {
        return setting.option().label().endsWith("FILE");
    }

    private Map<Option, List<?>> valuesOf(ChannelPlan plan) {
        Map<Option, List<?>> values = new EnumMap<>(Option.class);
        for (Option option : byOption.keySet()) {
            boolean ofChannel = option.scope() == Scope.FETCH || option.scope() == Scope.APPLY;
            List<Setting> effective = ofChannel && !isInAddress(option) ? effective(option, plan.name()) : List.of();
            if (!effective.isEmpty()) {
                values.put(option, effective.stream().map(this::valueOf).toList());
            }
        }
        ServerAddress source = Objects.requireNonNull(plan.fetch()).source();
        ServerAddress target = Objects.requireNonNull(plan.apply()).target();
        values.put(Option.SOURCE, List.of(source));
        values.put(Option.TARGET, List.of(target));
        return values;
    }

    private static boolean isInAddress(Option option) {
        return Set.of(Option.SOURCE, Option.SOURCE_PASSWORD_FILE, Option.TARGET, Option.TARGET_PASSWORD_FILE)
                .contains(option);
    }

    private List<Setting> effective(Option option, String channel) {
        List<Setting> all = byOption.getOrDefault(option, List.of()).stream()
                .filter(setting -> isFor(setting, channel))
                .toList();
        if (option.filter() != null) {
            // As in MySQL, a channel's own filters of one kind replace the shared ones.
            List<Setting> own = all.stream()
                    .filter(setting -> Channels.channelOf(setting).equals(channel))
                    .toList();
            return own.isEmpty() ? all : own;
        }
        return option.isRepeatable() || all.isEmpty() ? all : all.subList(all.size() - 1, all.size());
    }

    private static boolean isFor(Setting setting, String channel) {
        String only = Channels.channelOf(setting);
        if (!only.isEmpty() && !only.equals(channel)) {
            return false;
        }
        RowRules rules = new RowRules(
                setting.option() == Option.KEEP_ROWS ? List.of(setting.parse(RowRules.Keep::parse)) : List.of(),
                setting.option() == Option.IGNORE_EVENTS ? List.of(setting.parse(RowRules.Ignore::parse)) : List.of());
        return rules.mentionedChannels().stream().allMatch(channel::equals);
    }

    private Object valueOf(Setting setting) {
        if (!namesFile(setting) || !Files.isRegularFile(setting.parse(Path::of))) {
            return setting.value();
        }
        ByteBuffer content = files.computeIfAbsent(
                setting.value(), name -> ByteBuffer.wrap(setting.parse(text -> TextFile.readBytes(Path.of(text)))));
        return List.of(setting.value(), content);
    }
}
