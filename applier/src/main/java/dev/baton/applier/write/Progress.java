package dev.baton.applier.write;

import dev.baton.applier.binlog.Bookmark;
import dev.baton.applier.binlog.Position;
import dev.baton.applier.support.Api;
import org.jspecify.annotations.Nullable;

/**
 * How far the SQL stage has come.
 *
 * @param committed the checkpoint on the target; the log before it is no longer needed
 * @param transactions how many this process has committed
 * @param rows how many row changes those held, after filters
 * @param bookmark where the first transaction starts that is still to be committed, if that is known
 */
@Api
public record Progress(
        @Api Position committed,
        @Api long transactions,
        @Api long rows,
        @Nullable Bookmark bookmark) {}
