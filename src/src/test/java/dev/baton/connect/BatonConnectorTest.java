package dev.baton.connect;

import static java.util.Objects.requireNonNull;
import static org.assertj.core.api.Assertions.assertThat;

import dev.baton.applier.support.Clock;
import dev.baton.channel.ChannelPlan;
import dev.baton.config.Option;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.ServiceLoader;
import org.apache.kafka.common.config.ConfigValue;
import org.apache.kafka.connect.source.SourceConnector;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class BatonConnectorTest {
    private final Map<String, String> config = new HashMap<>(Map.of(
            "name", "shops",
            "connector.class", "BatonConnector",
            "tasks.max", "2",
            "errors.log.enable", "true",
            "relay-dir", "relay",
            "target", "mysql://baton@localhost:3307",
            "target-password", "hunter2",
            "channel.eu.source", "mysql://baton:hunter2@localhost:3308",
            "channel.us-1.source", "mysql://baton@localhost:3309"));

    @Test
    void theServiceLoaderFindsIt() {
        assertThat(ServiceLoader.load(SourceConnector.class)).singleElement().isInstanceOf(BatonConnector.class);
    }

    @Test
    void aSoundConfigurationHasNoErrorAndIsNotRepeated() {
        assertThat(validate()).allMatch(value -> value.errorMessages().isEmpty() && value.value() == null);
    }

    @Test
    void repeatedKeysAddUpByNumberAndAChannelsOwnComeLast() {
        config.putAll(Map.of(
                "channel.eu.replicate-do-db", "own",
                "replicate-do-db.10", "ten",
                "replicate-do-db.9", "nine",
                "replicate_do_db", "plain"));
        var settings = new ConnectorOptions(config).settings();
        assertThat(settings.all(Option.REPLICATE_DO_DB, "eu", text -> text))
                .containsExactly("plain", "nine", "ten", "own");
        assertThat(settings.all(Option.REPLICATE_DO_DB, "us-1", text -> text)).containsExactly("plain", "nine", "ten");
    }

    @Test
    void passwordsAreTakenAsTheyAreAndEveryChannelStandsBy() {
        config.putAll(Map.of("source-password", "shared", "channel.us-1.source-password", "100% o@wn"));
        List<ChannelPlan> plans = new ConnectorOptions(config).plans(Clock.SYSTEM);
        assertThat(plans)
                .extracting(plan -> requireNonNull(plan.fetch()).source().password())
                .containsExactly("hunter2", "100% o@wn");
        assertThat(plans)
                .map(plan -> requireNonNull(plan.apply()))
                .allMatch(apply -> apply.standby() && apply.target().password().equals("hunter2"));
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            replicate-do-bd              | x                        | replicate-do-db
            replicate.do.db              | x                        | replicate-do-db
            target-pasword               | hunter2                  | target-password
            channel.eu.source-delay      | soon                     | --source-delay: 'soon'
            channel.eu.relay-dir         | other                    | is for all channels
            channel.e u.source           | mysql://a:hunter2@b      | is not a channel name
            channel.eu.source            | mysq://a:hunter2@b       | write the URL as
            channel.asia.source-password | hunter2                  | has no source
            channel.asia.replicate-do-db | x                        | has no source
            source-delay                 | mysql://a:hunter2@b      | a:***@b
            http                         | 8080                     | not for a connector
            config                       | baton.cnf                | not for a connector
            preserve-gtids               | perhaps                  | perhaps
            """)
    void aMistakeIsReportedUnderItsKeyWithNoPassword(String key, String value, String message) {
        config.put(key, value);
        assertThat(validate())
                .filteredOn(one -> !one.errorMessages().isEmpty())
                .singleElement()
                .satisfies(one -> {
                    assertThat(one.name()).isEqualTo(key);
                    assertThat(one.toString()).contains(message).doesNotContain("hunter2");
                });
    }

    @ParameterizedTest
    @CsvSource({"target", "relay-dir"})
    void aMissingKeyIsReported(String key) {
        config.remove(key);
        assertThat(validate())
                .filteredOn(one -> !one.errorMessages().isEmpty())
                .extracting(ConfigValue::name)
                .containsExactly(key);
    }

    private List<ConfigValue> validate() {
        return new BatonConnector().validate(config).configValues();
    }
}
