package dev.baton.io.source;

import dev.baton.applier.binlog.EventReader;
import dev.baton.applier.binlog.GtidSet;
import dev.baton.applier.binlog.Position;
import dev.baton.applier.binlog.SourceIdentity;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** Where a new relay log starts. */
public sealed interface Start {
    /** The oldest transaction that the source still has. */
    record Earliest() implements Start {}

    /** The next transaction that the source commits. */
    record Latest() implements Start {}

    /** Likewise, behind a copy of what the source holds. */
    record Copy() implements Start {}

    /** Every transaction that is not in the set. */
    record Gtids(GtidSet present) implements Start {}

    record At(String file, long offset) implements Start {}

    /** What follows a target's checkpoint. This also replaces a relay log that does not hold the checkpoint. */
    record After(SourceIdentity source, Position checkpoint) implements Start {}

    /** @throws IllegalArgumentException unless the text is copy, earliest, latest, gtids:SET or FILE:POS */
    static Start parse(String text) {
        if (text.equals("copy")) {
            return new Copy();
        }
        if (text.equals("earliest")) {
            return new Earliest();
        }
        if (text.equals("latest")) {
            return new Latest();
        }
        if (text.startsWith("gtids:")) {
            return new Gtids(GtidSet.parse(text.substring("gtids:".length())));
        }
        Matcher place = Pattern.compile("([^:]+):(\\d{1,18})").matcher(text);
        if (!place.matches()) {
            throw new IllegalArgumentException(
                    "'" + text + "' is none of copy, earliest, latest, gtids:SET and FILE:POS");
        }
        long offset = Long.parseLong(place.group(2));
        if (offset < EventReader.MAGIC_LENGTH) {
            throw new IllegalArgumentException("'" + text + "' lies before the file's first event, which is at 4");
        }
        return new At(place.group(1), offset);
    }
}
