package dev.baton.tools.dryrun;

import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * What a dry run has found.
 *
 * @param checkpoint where the target stands, or null for a new channel
 * @param alreadyApplied how many of the log's transactions that covers
 * @param transactions how many of the others have each outcome
 * @param stillPrepared XA transactions that the log does not end. Their changes are not counted
 * @param error why the log cannot be read or applied to its end, if there is such a cause besides refused changes
 */
public record DryRunResult(
        String channel,
        @Nullable String checkpoint,
        long alreadyApplied,
        Map<ChangeOutcome, Long> transactions,
        int stillPrepared,
        List<ChangeGroup> changes,
        @Nullable String error) {

    public boolean wouldStop() {
        return error != null || changes.stream().anyMatch(each -> each.verdict() == ChangeOutcome.REFUSED);
    }
}
