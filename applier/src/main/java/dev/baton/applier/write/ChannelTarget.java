package dev.baton.applier.write;

import dev.baton.applier.error.ErrorNumber;
import dev.baton.applier.error.StopException;
import dev.baton.applier.mysql.ServerAddress;
import dev.baton.applier.mysql.target.Deadlocks;
import dev.baton.applier.mysql.target.SkippedErrors;
import dev.baton.applier.mysql.target.Target;
import dev.baton.applier.plan.options.ApplierOptions;
import dev.baton.applier.plan.rows.TablePlanning;
import dev.baton.applier.plan.statements.ServerObjects;
import dev.baton.applier.schema.types.ServerCharsets;
import dev.baton.applier.write.checkpoint.BatonSchema;
import dev.baton.applier.write.checkpoint.CheckpointStore;
import dev.baton.applier.write.checkpoint.MaskKeyRecord;
import dev.baton.applier.write.connection.WriterConnection;
import dev.baton.applier.write.rows.BinlogWriter;
import java.nio.file.Path;
import java.sql.SQLException;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** A channel's connections to its target and what it knows of it, which outlast a retry. */
public record ChannelTarget(
        ApplierOptions options,
        Target target,
        ServerCharsets charsets,
        ServerObjects objects,
        WriterConnections writerConnections,
        CheckpointStore store,
        boolean writesRowImages)
        implements AutoCloseable {
    private static final Logger LOG = LoggerFactory.getLogger(ChannelTarget.class);

    public static ChannelTarget open(ServerAddress address, ApplierOptions options, Path loadFolder)
            throws SQLException {
        Target target = new Target(address, loadFolder, options.maxTargetConnections());
        try {
            boolean rowImages = writesRowImages(options, target);
            if (!rowImages && options.writer() == ApplierOptions.Writer.AUTO) {
                SkippedErrors skipped = target.skippedErrors();
                if (skipped.losesRows()) {
                    LOG.info("{}. So baton writes SQL.", skipped.reason());
                } else {
                    LOG.info("Writing SQL, since the account lacks REPLICATION_APPLIER for row images");
                }
            }
            MaskKeyRecord.require(target, options.channel(), options.columnRules());
            Deadlocks.retry(() -> BatonSchema.create(target));
            MaskKeyRecord.store(target, options.channel(), options.columnRules());
            ServerCharsets charsets = new ServerCharsets(target.pool());
            WriterConnection.Style style =
                    new WriterConnection.Style(rowImages, options.execMode() == ApplierOptions.ExecMode.IDEMPOTENT);
            return new ChannelTarget(
                    options,
                    target,
                    charsets,
                    new ServerObjects(target, charsets),
                    new WriterConnections(target, style),
                    new CheckpointStore(options.channel()),
                    rowImages);
        } catch (SQLException | RuntimeException e) {
            target.close();
            throw e;
        }
    }

    /** Chooses the writer, and stops if the options ask for what the target or the account does not allow. */
    public static boolean writesRowImages(ApplierOptions options, Target target) throws SQLException {
        if (options.preserveGtids() && !target.facts().setsGtids()) {
            throw new StopException(
                    "--preserve-gtids cannot set GTIDs on the target.",
                    "Turn its gtid_mode on, and grant baton's account REPLICATION_APPLIER or SESSION_VARIABLES_ADMIN.");
        }
        ApplierOptions.Writer writer = options.writer();
        if (writer == ApplierOptions.Writer.SQL) {
            return false;
        }
        SkippedErrors skipped = target.skippedErrors();
        if (skipped.losesRows()) {
            if (writer == ApplierOptions.Writer.ROWS) {
                throw skipped.stop();
            }
            return false;
        }
        if (BinlogWriter.isPermittedOn(target)) {
            return true;
        }
        if (writer == ApplierOptions.Writer.ROWS) {
            throw new StopException(
                    ErrorNumber.PRIVILEGE_NEEDED,
                    "--writer=rows needs REPLICATION_APPLIER on the target.",
                    "Grant it to baton's account, or use --writer=sql.");
        }
        return false;
    }

    /** With a catalog of its own, which is empty. */
    public TablePlanning newPlanning() {
        return new TablePlanning(options, target, charsets);
    }

    @Override
    public void close() {
        writerConnections.close();
        target.close();
    }
}
