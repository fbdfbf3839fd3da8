package dev.baton.channel.setup;

import dev.baton.applier.mysql.ServerAddress;
import dev.baton.applier.mysql.target.ConnectionBudget;
import dev.baton.applier.plan.options.ApplierOptions;
import dev.baton.applier.plan.options.ApplierOptions.ExecMode;
import dev.baton.applier.plan.options.ApplierOptions.InDoubt;
import dev.baton.applier.plan.options.ApplierOptions.Writer;
import dev.baton.applier.plan.rules.ColumnPairs;
import dev.baton.applier.plan.rules.ColumnRules;
import dev.baton.applier.plan.rules.MaskKey;
import dev.baton.applier.plan.rules.RowRules;
import dev.baton.applier.plan.types.Semantics;
import dev.baton.applier.plan.types.TypeConversion;
import dev.baton.channel.ApplyPlan;
import dev.baton.channel.FetchPlan;
import dev.baton.channel.checks.ChannelGuard;
import dev.baton.channel.control.DynamicOptions;
import dev.baton.config.Option;
import dev.baton.config.Setting;
import dev.baton.config.Settings;
import dev.baton.config.TextFile;
import dev.baton.config.UsageException;
import dev.baton.config.Values;
import dev.baton.copy.source.CopyOptions;
import dev.baton.filters.FilterRules;
import dev.baton.filters.FilterRules.Kind;
import dev.baton.io.source.FetchOptions;
import dev.baton.io.source.SourceGuard;
import dev.baton.io.source.Start;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.EnumMap;
import java.util.EnumSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import org.jspecify.annotations.Nullable;

/** What the options mean for each channel's two stages. */
public final class StageOptions {
    private static final long DEFAULT_RELAY_FILE_SIZE = 128L << 20;
    private static final int MOST_TARGET_CONNECTIONS = 1024;

    private final Settings settings;
    private final Servers servers;

    /** By file, since a pipe can be read only once. */
    private final Map<String, MaskKey> maskKeys = new ConcurrentHashMap<>();

    public StageOptions(Settings settings) {
        this.settings = settings;
        servers = new Servers(settings);
    }

    public Servers servers() {
        return servers;
    }

    public RuleSetups rules() {
        return new RuleSetups(settings, this);
    }

    public FetchPlan fetchPlan(String channel, ServerAddress source) {
        return fetchPlan(channel, source, null);
    }

    /** @param apply null if another process applies */
    public FetchPlan fetchPlan(String channel, ServerAddress source, @Nullable ApplyPlan apply) {
        FetchOptions options = new FetchOptions(
                settings.last(Option.SERVER_ID, channel, Values::serverId).orElse(0L),
                settings.last(
                                Option.MAX_RELAY_LOG_SIZE,
                                channel,
                                text -> Values.relayFileSize(text, DEFAULT_RELAY_FILE_SIZE))
                        .orElse(DEFAULT_RELAY_FILE_SIZE),
                settings.last(Option.RELAY_LOG_SPACE_LIMIT, channel, Values::size)
                        .orElse(0L),
                settings.isOn(Option.UNTIL_CAUGHT_UP),
                apply == null ? SourceGuard.ANY_CHANNEL : new ChannelGuard(apply.target(), apply.options()));
        CopyOptions copy = new CopyOptions(
                settings.last(Option.COPY_THREADS, channel, text -> Values.count(text, CopyOptions.MOST_THREADS))
                        .orElse(CopyOptions.THREADS),
                settings.last(Option.COPY_CHUNK_ROWS, channel, text -> Values.count(text, CopyOptions.MOST_CHUNK_ROWS))
                        .orElse(CopyOptions.CHUNK_ROWS));
        return new FetchPlan(
                source, settings.last(Option.START, channel, Start::parse).orElse(null), options, copy);
    }

    public ApplyPlan applyPlan(String channel) {
        ApplierOptions options = applierOptions(channel);
        boolean purge =
                settings.last(Option.RELAY_LOG_PURGE, channel, Values::flag).orElse(true);
        return new ApplyPlan(
                servers.requireTarget(channel),
                options,
                purge,
                DynamicOptions.of(settings, channel),
                standsBy(channel),
                settings.last(Option.HEARTBEAT_TABLE, channel, Values::tableName)
                        .orElse(null));
    }

    public ApplierOptions applierOptions(String channel) {
        ApplierOptions.Builder options = ApplierOptions.builder(channel)
                .filters(filters(channel))
                .allowedLoss(settings.all(Option.ALLOW_LOSS, channel, Values::columnPattern))
                .pairedColumns(settings.all(Option.PAIR_COLUMN, channel, ColumnPairs.Pair::parse))
                .columnRules(columnRules(channel))
                .rowRules(rowRules(settings, channel).forChannel(channel))
                .inDoubt(inDoubt());
        settings.choice(Option.SEMANTICS, channel, Semantics.values()).ifPresent(options::semantics);
        settings.last(Option.REPLICA_TYPE_CONVERSIONS, channel, StageOptions::conversions)
                .ifPresent(options::conversions);
        settings.choice(Option.WRITER, channel, Writer.values()).ifPresent(options::writer);
        settings.choice(Option.REPLICA_EXEC_MODE, channel, ExecMode.values()).ifPresent(options::execMode);
        settings.last(Option.REPLICA_SKIP_ERRORS, channel, Values::errors).ifPresent(options::skipErrors);
        settings.last(Option.REPLICATE_ACCOUNTS, channel, Values::flag).ifPresent(options::replicateAccounts);
        settings.last(Option.PRESERVE_GTIDS, channel, Values::flag).ifPresent(options::preserveGtids);
        settings.last(
                        Option.MAX_TARGET_CONNECTIONS,
                        channel,
                        text -> Values.count(text, ConnectionBudget.NEEDED, MOST_TARGET_CONNECTIONS))
                .ifPresent(options::maxTargetConnections);
        return options.build();
    }

    private boolean standsBy(String channel) {
        boolean standby = settings.last(Option.STANDBY, channel, Values::flag).orElse(false);
        if (standby && settings.isOnCommandLine(Option.IN_DOUBT)) {
            throw new UsageException("--in-doubt answers for the next transaction, which for a standby could be any."
                    + " Add --standby=OFF.");
        }
        return standby;
    }

    public InDoubt inDoubt() {
        return settings.choice(Option.IN_DOUBT, Settings.ANY_CHANNEL, InDoubt.APPLIED, InDoubt.RETRY)
                .orElse(InDoubt.STOP);
    }

    private ColumnRules columnRules(String channel) {
        return new ColumnRules(
                settings.all(Option.IGNORE_COLUMN, channel, Values::columnPattern),
                settings.all(Option.KEEP_COLUMNS, channel, ColumnRules.Keep::parse),
                settings.all(Option.MASK_COLUMN, channel, ColumnRules.Mask::parse),
                settings.last(
                                Option.MASK_KEY_FILE,
                                channel,
                                file -> maskKeys.computeIfAbsent(file, StageOptions::readKey))
                        .orElse(null));
    }

    private static MaskKey readKey(String file) {
        return new MaskKey(TextFile.readBytes(Path.of(file)));
    }

    static RowRules rowRules(Settings settings, String channel) {
        return new RowRules(
                settings.all(Option.KEEP_ROWS, channel, RowRules.Keep::parse),
                settings.all(Option.IGNORE_EVENTS, channel, RowRules.Ignore::parse));
    }

    private FilterRules filters(String channel) {
        Map<Kind, List<String>> typed = new EnumMap<>(Kind.class);
        for (Setting setting : settings.inOrder()) {
            Kind kind = setting.option().filter();
            if (kind != null) {
                String prefix = setting.channel().isEmpty() ? "" : setting.channel() + ":";
                typed.computeIfAbsent(kind, unused -> new ArrayList<>()).add(setting.parse(text -> {
                    kind.validate(prefix + text);
                    return prefix + text;
                }));
            }
        }
        return FilterRules.forChannel(channel, typed);
    }

    private static Set<TypeConversion> conversions(String text) {
        Set<TypeConversion> conversions = EnumSet.noneOf(TypeConversion.class);
        for (String item : Values.list(text)) {
            conversions.add(Values.choice(item, TypeConversion.values()));
        }
        return conversions;
    }
}
