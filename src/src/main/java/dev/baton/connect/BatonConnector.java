package dev.baton.connect;

import dev.baton.applier.error.StopException;
import dev.baton.applier.support.Clock;
import dev.baton.applier.write.checkpoint.ChannelLock;
import dev.baton.channel.ChannelPlan;
import dev.baton.config.Option;
import dev.baton.config.UsageException;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import org.apache.kafka.common.config.Config;
import org.apache.kafka.common.config.ConfigDef;
import org.apache.kafka.common.config.ConfigValue;
import org.apache.kafka.connect.connector.Task;
import org.apache.kafka.connect.errors.ConnectException;
import org.apache.kafka.connect.source.SourceConnector;
import org.jspecify.annotations.Nullable;

/** Has Kafka Connect place baton's channels on its workers. No row passes through Kafka. */
public final class BatonConnector extends SourceConnector {
    static final String VERSION =
            Objects.requireNonNullElse(BatonConnector.class.getPackage().getImplementationVersion(), "0-unpackaged");

    static {
        // DriverManager looks for drivers once in a JVM, and may have done so among another plugin's jars.
        try {
            Class.forName("com.mysql.cj.jdbc.Driver");
        } catch (ClassNotFoundException e) {
            throw new ConnectException("The plugin's folder lacks the MySQL driver. Unpack the whole zip.", e);
        }
    }

    private Map<String, String> config = Map.of();
    private List<String> channels = List.of();
    private @Nullable ChannelLock running;

    @Override
    public String version() {
        return VERSION;
    }

    @Override
    public Class<? extends Task> taskClass() {
        return BatonTask.class;
    }

    @Override
    public ConfigDef config() {
        ConfigDef keys = new ConfigDef();
        for (Option option : Option.values()) {
            if (ConnectorOptions.takes(option)) {
                boolean isUrl = option == Option.SOURCE || option == Option.TARGET;
                keys.define(
                        ConnectorOptions.keyOf(option),
                        isUrl ? ConfigDef.Type.PASSWORD : ConfigDef.Type.STRING,
                        null,
                        isUrl || option == Option.RELAY_DIR ? ConfigDef.Importance.HIGH : ConfigDef.Importance.LOW,
                        option.label() + ". " + option.description());
            }
        }
        for (String key : ConnectorOptions.PASSWORDS) {
            keys.define(key, ConfigDef.Type.PASSWORD, null, ConfigDef.Importance.HIGH, "The password, as it is.");
        }
        return keys;
    }

    /** The answer repeats no value, since Connect has put the config providers' secrets into them. */
    @Override
    public Config validate(Map<String, String> config) {
        Map<String, ConfigValue> values = new LinkedHashMap<>();
        Set<String> known = config().names();
        known.forEach(key -> values.put(key, new ConfigValue(key)));
        new ConnectorOptions(config)
                .errors(Clock.SYSTEM)
                .forEach((key, error) ->
                        values.computeIfAbsent(key, ConfigValue::new).addErrorMessage(error));
        return new Config(new ArrayList<>(values.values()));
    }

    @Override
    public void start(Map<String, String> config) {
        ConnectorOptions options = new ConnectorOptions(config);
        List<ChannelPlan> plans;
        try {
            plans = options.plans(Clock.SYSTEM);
        } catch (UsageException | StopException e) {
            throw new ConnectException(options.withoutPasswords(String.valueOf(e.getMessage())));
        }
        this.config = config;
        channels = plans.stream().map(ChannelPlan::name).toList();
        running = FailedTask.showConnectorRuns(config.getOrDefault("name", ""), plans, Clock.SYSTEM);
    }

    /** Each task gets every key unchanged. Only then does Connect store a config provider's reference, and not its secret. */
    @Override
    public List<Map<String, String>> taskConfigs(int maxTasks) {
        List<Map<String, String>> configs = new ArrayList<>();
        for (List<String> own : TaskAssignment.of(channels, maxTasks)) {
            Map<String, String> task = new HashMap<>(config);
            task.put(BatonTask.NUMBER, Integer.toString(configs.size()));
            task.put(BatonTask.CHANNELS, String.join(",", own));
            configs.add(task);
        }
        return configs;
    }

    @Override
    public void stop() {
        if (running != null) {
            running.close();
        }
    }
}
