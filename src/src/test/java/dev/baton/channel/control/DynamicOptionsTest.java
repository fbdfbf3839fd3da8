package dev.baton.channel.control;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.baton.applier.binlog.GtidSet;
import dev.baton.applier.engine.pace.ApplyControls;
import dev.baton.applier.engine.pace.RateLimits;
import dev.baton.applier.engine.pace.Until;
import java.time.Duration;
import java.time.Instant;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class DynamicOptionsTest {
    private static final String UUID = "3e11fa47-71ca-11e1-9e33-c80aa9429562";

    @Test
    void valuesMeanWhatTheySay() {
        DynamicOptions dynamicOptions = new DynamicOptions(Map.of(
                DynamicOption.SOURCE_DELAY, "1.5h",
                DynamicOption.MAX_ROWS_PER_SECOND, "0.5",
                DynamicOption.LATENCY, "500us-10MS",
                DynamicOption.STALL, "5s/2m",
                DynamicOption.BATCHING, "off"));
        assertThat(dynamicOptions.pace())
                .isEqualTo(new RateLimits(
                        Duration.ofMinutes(90),
                        0.5,
                        0,
                        new RateLimits.Latency(Duration.ofNanos(500_000), Duration.ofMillis(10)),
                        new RateLimits.Stall(Duration.ofSeconds(5), Duration.ofMinutes(2)),
                        false));
        assertThat(DynamicOptionValues.delay("3600")).isEqualTo(Duration.ofHours(1));
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "2027-01-02T14:30:00+01:00",
                "2027-01-02 14:30:00 +0100",
                "2027-01-02 13:30Z",
                "2027-01-02 13:30:00 UTC",
                "2027-01-02 14:30:00+01"
            })
    void aTimeIsReadAsPeopleWriteIt(String text) {
        assertThat(DynamicOptionValues.untilTime(text)).contains(new Until.Time(Instant.parse("2027-01-02T13:30:00Z")));
    }

    @ParameterizedTest
    @CsvSource({
        "SOURCE_DELAY, -1",
        "SOURCE_DELAY, ''",
        "SOURCE_DELAY, 2147483648",
        "SOURCE_DELAY, 999999999999d",
        "MAX_ROWS_PER_SECOND, NaN",
        "MAX_ROWS_PER_SECOND, 1e3",
        "MAX_TRANSACTIONS_PER_SECOND, 0.0000001",
        "LATENCY, 5",
        "LATENCY, 10ms-2ms",
        "LATENCY, 5ms-",
        "STALL, 5s",
        "STALL, 30s/5s",
        "BATCHING, maybe",
        "UNTIL_TIME, 2027-01-02 14:30:00",
        "UNTIL_TIME, 2027-02-30T00:00Z",
        "UNTIL_TIME, ''",
        "UNTIL_GTIDS, ''",
        "UNTIL_GTIDS, before:",
        "UNTIL_GTIDS, 17",
        "UNTIL_GTIDS, " + UUID + ":17",
        "UNTIL_GTIDS, " + UUID + ":17-99"
    })
    void aDoubtfulValueIsRefused(DynamicOption dynamicOption, String text) {
        assertThatThrownBy(() -> dynamicOption.checked(text)).isInstanceOf(IllegalArgumentException.class);
    }

    @Test
    void aPaceThatIsSetBeatsTheOptionAndStoppingPointsAddUp() {
        DynamicOptions options = new DynamicOptions(Map.of(
                DynamicOption.SOURCE_DELAY,
                "5",
                DynamicOption.BATCHING,
                "OFF",
                DynamicOption.UNTIL_GTIDS,
                UUID + ":1-9"));
        DynamicOptions set = new DynamicOptions(
                Map.of(DynamicOption.SOURCE_DELAY, "0", DynamicOption.UNTIL_GTIDS, "before:" + UUID + ":7"));
        ApplyControls applyControls = Controls.NONE.with(set).applyControls(options);
        assertThat(applyControls.pace()).isEqualTo(new DynamicOptions(Map.of(DynamicOption.BATCHING, "OFF")).pace());
        assertThat(applyControls.ends()).containsExactly(new Until.AfterGtids(GtidSet.parse(UUID + ":1-9")));
        assertThat(applyControls.holds()).containsExactly(new Until.BeforeGtids(GtidSet.parse(UUID + ":7")));
    }
}
