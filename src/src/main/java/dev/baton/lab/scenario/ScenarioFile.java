package dev.baton.lab.scenario;

import static dev.baton.config.ConfigFile.refuse;

import dev.baton.applier.mysql.ServerAddress;
import dev.baton.applier.support.Printable;
import dev.baton.channel.control.DynamicOptionValues;
import dev.baton.channel.setup.Channels;
import dev.baton.channel.setup.StageOptions;
import dev.baton.config.ConfigFile;
import dev.baton.config.Option;
import dev.baton.config.Option.Scope;
import dev.baton.config.OptionFile;
import dev.baton.config.OptionFile.Line;
import dev.baton.config.Setting;
import dev.baton.config.Settings;
import dev.baton.config.TextFile;
import dev.baton.config.UsageException;
import dev.baton.config.Values;
import dev.baton.lab.Load;
import dev.baton.lab.RecordedLoad;
import dev.baton.lab.Scenario;
import dev.baton.lab.Scenario.Variant;
import dev.baton.lab.sandbox.Sandbox;
import dev.baton.text.Figures;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Objects;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/** Reads a lag experiment from a my.cnf-style file: {@code [lab]}, and a section for each replica to compare. */
public record ScenarioFile(Path file, String text, boolean onNamedServers) {
    private static final int MAX_VARIANTS = 16;
    private static final int MAX_NAME = 60;
    private static final Duration DEFAULT_SAMPLE_INTERVAL = Duration.ofMillis(100);
    private static final Duration DEFAULT_CATCH_UP_LIMIT = Duration.ofMinutes(10);
    /** Each takes some 200 bytes until the report is written. */
    private static final int MAX_SAMPLES = 1_000_000;

    private static final List<String> KEYS = Stream.concat(
                    LoadKeys.NAMES.stream(), Stream.of("title", "durable", "sample-every", "catch-up-limit"))
            .toList();
    private static final Pattern VARIANT = Pattern.compile("(?i)(setting|native)(?:\\s*\\.\\s*(.+))?");
    /** The lab decides these itself. */
    private static final Pattern RESERVED = Pattern.compile("--(source|target|start|until-.*|standby)");
    /** The others could make baton write outside the trial's schema. */
    private static final Pattern HARMLESS =
            Pattern.compile("--(source-delay|max-.*|latency|stall|batching|writer|relay-log-.*)");
    /** None of them moves a throwaway server's files or port. */
    private static final Pattern SERVER_OPTION = Pattern.compile("(replica|slave|replicate)-[a-z-]+|sync-binlog"
            + "|skip-log-bin|log-replica-updates|innodb-(flush-log-at-trx-commit|buffer-pool-size|redo-log-capacity)");

    /** @param name a file, or else one of the examples */
    public static Scenario read(String name, boolean onNamedServers) throws IOException {
        return new ScenarioFile(Path.of(name), textOf(name), onNamedServers).scenario();
    }

    public static Scenario example(String name) throws IOException {
        return new ScenarioFile(Path.of(name), Scenario.example(name), false).scenario();
    }

    public static String textOf(String name) {
        try {
            boolean isFile = Files.exists(Path.of(name)) && !Files.isDirectory(Path.of(name));
            if (isFile) {
                return TextFile.read(Path.of(name));
            } else if (Scenario.EXAMPLES.contains(name)) {
                return Scenario.example(name);
            }
        } catch (IllegalArgumentException e) {
            throw new UsageException("The scenario: " + e.getMessage());
        }
        throw new UsageException("'" + name + "' is neither a file nor an example. The examples are: "
                + String.join(", ", Scenario.EXAMPLES) + ".");
    }

    private Scenario scenario() throws IOException {
        List<Line> lab = new ArrayList<>();
        Map<Line, List<Line>> sections = new LinkedHashMap<>();
        List<Line> current = lab;
        for (Line line : OptionFile.read(file, text, "[lab]")) {
            if (line.text() != null) {
                current.add(line);
            } else {
                current = line.section().equals("lab") ? lab : sections.computeIfAbsent(line, key -> new ArrayList<>());
            }
        }
        List<Variant> variants = variants(sections);
        LabSection keys = new LabSection(file + ", [lab]", KEYS, lab);
        String title = keys.last("title", Printable::of).orElse(String.valueOf(file.getFileName()));
        boolean durable = keys.last("durable", Values::flag).orElse(true);
        Duration interval = keys.last("sample-every", LoadKeys::time).orElse(DEFAULT_SAMPLE_INTERVAL);
        Duration limit = keys.last("catch-up-limit", LoadKeys::time).orElse(DEFAULT_CATCH_UP_LIMIT);
        Load load = LoadKeys.read(keys, file);
        if (onNamedServers && load instanceof RecordedLoad) {
            throw keys.refuse("a recorded log writes to its own schemas, so it runs only on throwaway servers.");
        } else if ((load.seconds() * 1000 + limit.toMillis()) / interval.toMillis() * variants.size() > MAX_SAMPLES) {
            throw keys.refuse("this could take over " + Figures.count(MAX_SAMPLES)
                    + " samples. Raise sample-every, or lower duration or catch-up-limit.");
        }
        return new Scenario(title, text, load, variants, durable, interval, limit);
    }

    private List<Variant> variants(Map<Line, List<Line>> sections) {
        Map<String, Variant> variants = new LinkedHashMap<>();
        sections.forEach((header, lines) -> {
            Variant variant = variant(header, lines);
            if (variants.put(variant.name().toLowerCase(Locale.ROOT), variant) != null) {
                throw refuse(header, "an earlier section has this name. Give each its own.");
            } else if (variants.size() > MAX_VARIANTS) {
                throw refuse(header, "a plot has room for " + MAX_VARIANTS + " settings. Split the scenario.");
            }
        });
        return variants.isEmpty() ? List.of(new Scenario.Baton("baton", List.of())) : List.copyOf(variants.values());
    }

    private Variant variant(Line header, List<Line> lines) {
        Matcher heading = VARIANT.matcher(header.heading());
        if (!heading.matches()) {
            throw refuse(header, "a scenario's sections are [lab], [setting.NAME] and [native.NAME].");
        }
        boolean isNative = heading.group(1).equalsIgnoreCase("native");
        String name = Objects.requireNonNullElse(heading.group(2), isNative ? "native" : "baton");
        if (TextFile.isGarbled(name)) {
            throw refuse(header, TextFile.notUtf8(header.file()));
        } else if (name.length() > MAX_NAME) {
            throw refuse(header, "a name has up to " + MAX_NAME + " characters.");
        } else if (isNative && onNamedServers) {
            throw refuse(
                    header, "a native replica would reconfigure the target, so it runs only on throwaway servers.");
        }
        return isNative ? nativeReplica(Printable.of(name), lines) : baton(Printable.of(name), lines);
    }

    private Variant baton(String name, List<Line> lines) {
        List<Setting> settings = new ArrayList<>();
        for (Line line : lines) {
            if (Option.named(line.name()) == null && KEYS.contains(LabSection.nameOf(line))) {
                throw refuse(line, line.name() + " is the same for all settings. Move it to [lab].");
            }
            ConfigFile.setting(line, "").ifPresent(setting -> settings.add(allowed(setting, line)));
        }
        check(settings);
        return new Scenario.Baton(
                name,
                settings.stream()
                        .map(setting -> setting.option() + "=" + setting.value())
                        .toList());
    }

    /** Shows a wrong value now, and not when its setting's turn has come. It connects to nothing. */
    private static void check(List<Setting> settings) {
        List<Setting> complete = new ArrayList<>(settings);
        complete.add(new Setting(Option.TARGET, "mysql://root@" + Sandbox.HOST, "", ""));
        StageOptions parsed = new StageOptions(new Settings(complete, Map.of()));
        ServerAddress anyServer = parsed.applyPlan(Channels.DEFAULT).target();
        parsed.fetchPlan(Channels.DEFAULT, anyServer);
    }

    private Setting allowed(Setting setting, Line line) {
        Option option = setting.option();
        boolean ofStage = option.scope() == Scope.FETCH || option.scope() == Scope.APPLY;
        if (!ofStage || option.isLogin() || RESERVED.matcher(option.toString()).matches()) {
            throw refuse(line, option + " is not for a scenario: the lab sets up the servers and the channel.");
        } else if (onNamedServers && !HARMLESS.matcher(option.toString()).matches()) {
            throw refuse(line, option + " could reach beyond the lab's schema, so it is only for throwaway servers.");
        }
        return setting;
    }

    private static Variant nativeReplica(String name, List<Line> lines) {
        List<String> options = new ArrayList<>();
        long delay = 0;
        for (Line line : lines) {
            String key = LabSection.nameOf(line);
            if (key.equals("source-delay")) {
                delay = LabSection.parse(line, ScenarioFile::wholeSeconds);
            } else if (SERVER_OPTION.matcher(key).matches()) {
                options.add(LabSection.parse(line, value -> "--" + key + (value.isEmpty() ? "" : "=" + value)));
            } else {
                throw refuse(
                        line,
                        "a native replica takes source-delay, mysqld's replica-* and replicate-* options,"
                                + " sync-binlog, skip-log-bin, log-replica-updates, innodb-flush-log-at-trx-commit,"
                                + " innodb-buffer-pool-size and innodb-redo-log-capacity.");
            }
        }
        return new Scenario.Native(name, options, delay);
    }

    private static long wholeSeconds(String text) {
        Duration delay = DynamicOptionValues.delay(text);
        if (delay.toNanosPart() != 0) {
            throw Values.refuse(text, "a whole number of seconds, which MySQL's replica needs");
        }
        return delay.toSeconds();
    }
}
