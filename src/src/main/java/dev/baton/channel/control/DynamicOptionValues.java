package dev.baton.channel.control;

import static java.util.Objects.requireNonNull;

import dev.baton.applier.binlog.GtidSet;
import dev.baton.applier.engine.pace.RateLimits;
import dev.baton.applier.engine.pace.Until;
import dev.baton.applier.plan.options.ApplierOptions;
import dev.baton.config.Values;
import java.math.BigDecimal;
import java.time.Duration;
import java.time.OffsetDateTime;
import java.time.format.DateTimeParseException;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** Parsers for the values of dynamic options. Each throws {@link IllegalArgumentException}, saying what to write instead. */
public final class DynamicOptionValues {
    private static final String NUMBER = "\\d{1,12}(?:\\.\\d{1,9})?";
    private static final Pattern SPAN = Pattern.compile("(" + NUMBER + ") ?(us|ms|s|m|h|d)");
    private static final Map<String, Long> NANOS = Map.of(
            "us", 1_000L,
            "ms", 1_000_000L,
            "s", 1_000_000_000L,
            "m", 60_000_000_000L,
            "h", 3_600_000_000_000L,
            "d", 86_400_000_000_000L);

    /** MySQL's limit for SOURCE_DELAY. */
    private static final Duration LONGEST = Duration.ofSeconds(Integer.MAX_VALUE);

    private static final int MOST_CONNECTIONS = 100_000;
    private static final double LOWEST_RATE = 0.001;

    private DynamicOptionValues() {}

    public static boolean isOff(String text) {
        return text.equals("0") || text.equalsIgnoreCase("off");
    }

    /** Any length of time. A bare number counts seconds. */
    public static Duration time(String text) {
        return seconds(text, "a time such as 30s, 5m or 100ms");
    }

    /** As in MySQL, a bare number counts seconds. */
    public static Duration delay(String text) {
        return seconds(text, "a delay such as 3600 (seconds), 90m or 500ms");
    }

    private static Duration seconds(String text, String expected) {
        return span(text.matches(NUMBER) ? text + "s" : text, text, expected);
    }

    static double rate(String text) {
        if (isOff(text)) {
            return 0;
        }
        if (!text.matches(NUMBER) || Double.parseDouble(text) < LOWEST_RATE) {
            throw Values.refuse(text, "a number from " + LOWEST_RATE + " up, such as 500, or 0 for no limit");
        }
        return Double.parseDouble(text);
    }

    static long bytes(String text) {
        return isOff(text) ? 0 : Values.size(text);
    }

    static int threads(String text) {
        return isOff(text) ? 0 : Values.count(text, MOST_CONNECTIONS);
    }

    static RateLimits.Latency latency(String text) {
        String expected = "a time such as 5ms, a rising range such as 2ms-10ms, or 0";
        String[] ends = text.split("-", 2);
        RateLimits.Latency latency =
                new RateLimits.Latency(span(ends[0], text, expected), span(ends[ends.length - 1], text, expected));
        if (latency.shortest().compareTo(latency.longest()) > 0) {
            throw Values.refuse(text, expected);
        }
        return latency;
    }

    static RateLimits.Stall stall(String text) {
        if (isOff(text)) {
            return RateLimits.Stall.NONE;
        }
        String expected = "a stall and a longer period, such as 5s/30s for 5 seconds in each 30, or off";
        String[] parts = text.split("/", 2);
        RateLimits.Stall stall =
                new RateLimits.Stall(span(parts[0], text, expected), span(parts[parts.length - 1], text, expected));
        if (stall.length().compareTo(stall.period()) >= 0) {
            throw Values.refuse(text, expected);
        }
        return stall;
    }

    static Optional<Until> untilGtids(String text) {
        if (isOff(text)) {
            return Optional.empty();
        }
        String lower = text.strip().toLowerCase(Locale.ROOT);
        String set = lower.replaceFirst("^(before|after):", "");
        GtidSet gtids = GtidSet.parse(set);
        if (gtids.isEmpty()) {
            throw Values.refuse(text, "before:SET or after:SET with at least one GTID, or off");
        }
        // A set that counts from 1 is a state to reach. Any other may well name the very statement to be kept out.
        if (set.equals(lower) && !Pattern.compile(":1\\b").matcher(set).find()) {
            throw new IllegalArgumentException(
                    "write before:" + gtids + " to keep that out, or after:" + gtids + " to apply it and then stop.");
        }
        return Optional.of(lower.startsWith("before:") ? new Until.BeforeGtids(gtids) : new Until.AfterGtids(gtids));
    }

    static Optional<Until> untilTime(String text) {
        if (isOff(text)) {
            return Optional.empty();
        }
        String iso = text.strip().replaceFirst(" ", "T").replace(" ", "").replaceFirst("UTC$", "Z");
        try {
            return Optional.of(new Until.Time(OffsetDateTime.parse(iso.replaceFirst("([+-]\\d\\d)(\\d\\d)$", "$1:$2"))
                    .toInstant()));
        } catch (DateTimeParseException e) {
            throw Values.refuse(
                    text, "a time with its offset from UTC, such as 2027-01-02T14:30:00+01:00 or 2027-01-02T13:30:00Z");
        }
    }

    private static Duration span(String part, String text, String expected) {
        if (isOff(part.strip())) {
            return Duration.ZERO;
        }
        Matcher span = SPAN.matcher(part.strip().toLowerCase(Locale.ROOT));
        if (!span.matches()) {
            throw Values.refuse(text, expected);
        }
        BigDecimal nanos =
                new BigDecimal(span.group(1)).multiply(BigDecimal.valueOf(requireNonNull(NANOS.get(span.group(2)))));
        if (nanos.compareTo(BigDecimal.valueOf(LONGEST.toNanos())) > 0) {
            throw Values.refuse(text, "within " + LONGEST.toSeconds() + " seconds");
        }
        return Duration.ofNanos(nanos.longValue());
    }

    static ApplierOptions.ExecMode execMode(String text) {
        return Values.choice(text, ApplierOptions.ExecMode.values());
    }
}
