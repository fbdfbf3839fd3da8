package dev.baton.channel.checks;

import dev.baton.applier.mysql.ServerAddress;
import dev.baton.applier.plan.options.ApplierOptions;
import dev.baton.io.source.Start;
import org.jspecify.annotations.Nullable;

/**
 * A channel as it would be run.
 *
 * @param start null if none is given
 * @param serverId the one that baton would register under, or 0 for any
 */
public record ChannelSetup(
        ServerAddress source, @Nullable Start start, long serverId, ServerAddress target, ApplierOptions options) {

    /** Whether a new channel would begin with a copy of the tables. */
    boolean copies() {
        return start == null || start instanceof Start.Copy;
    }

    /** The options that pick rows or columns out of row images, and so cannot act on a statement. */
    boolean namesColumns() {
        return !options.columnRules().isEmpty() || !options.rowRules().keeps().isEmpty();
    }
}
