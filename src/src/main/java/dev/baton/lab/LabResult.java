package dev.baton.lab;

import java.util.List;
import java.util.OptionalDouble;
import org.jspecify.annotations.Nullable;

/**
 * What one variant did under the load.
 *
 * @param servers their versions, in words
 * @param loadSeconds when the load's last transaction was committed, or the trial was given up
 * @param loadLateSeconds the most by which the load was behind its schedule
 * @param failure why it never caught up, or null if it did
 */
public record LabResult(
        Scenario.Variant variant,
        String servers,
        List<Sample> samples,
        double loadSeconds,
        double loadLateSeconds,
        @Nullable String failure) {
    /** A load may be this late, or this share of its length, before that is worth a warning. */
    private static final double TOLERATED_SECONDS = 0.25;

    private static final double TOLERATED_SHARE = 0.02;

    double peakLagSeconds() {
        return samples.stream().mapToDouble(Sample::lagSeconds).max().orElse(0);
    }

    long peakBacklog() {
        return samples.stream().mapToLong(Sample::backlog).max().orElse(0);
    }

    long applied() {
        return samples.isEmpty() ? 0 : samples.get(samples.size() - 1).applied().transactions();
    }

    double seconds() {
        return samples.isEmpty() ? 0 : samples.get(samples.size() - 1).seconds();
    }

    /** From the load's last commit to the first sample with all of it applied. */
    OptionalDouble catchUpSeconds() {
        return failure == null ? OptionalDouble.of(Math.max(0, seconds() - loadSeconds)) : OptionalDouble.empty();
    }

    boolean loadKeptItsRate(Load load) {
        return loadLateSeconds <= Math.max(TOLERATED_SECONDS, TOLERATED_SHARE * load.seconds());
    }
}
