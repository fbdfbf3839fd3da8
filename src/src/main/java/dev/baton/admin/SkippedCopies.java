package dev.baton.admin;

import dev.baton.applier.binlog.EventReader;
import dev.baton.applier.binlog.TransactionStart;
import dev.baton.applier.engine.pace.TransactionContents;
import dev.baton.channel.control.OwnFiles;
import dev.baton.channel.status.Unapplied;
import java.io.IOException;
import java.nio.file.Path;

/** Keeps each transaction that is to be discarded as a binary log of its own, beside the relay log. */
final class SkippedCopies {
    private static final String PREFIX = "skipped-";

    private SkippedCopies() {}

    /** Copies the transaction at which the reader stands, and shows its events to the contents on the way. */
    static Path keep(Path folder, TransactionStart transaction, Unapplied reader, TransactionContents contents)
            throws IOException {
        Path copy = folder.resolve(PREFIX + transaction.name().replaceAll("[^\\w.-]", "_") + ".binlog");
        OwnFiles.write(copy, file -> {
            file.write(EventReader.magic());
            reader.copy(event -> {
                file.write(event.bytes());
                contents.add(event);
            });
        });
        return copy;
    }
}
