package dev.baton.applier.plan;

import dev.baton.applier.binlog.ByteReader;
import dev.baton.applier.binlog.ByteSink;
import dev.baton.applier.binlog.Event;
import dev.baton.applier.binlog.FormatDescription;
import dev.baton.applier.plan.options.ApplierOptions;
import dev.baton.applier.plan.rules.ColumnRules;
import dev.baton.applier.plan.rules.RowRules;
import dev.baton.applier.support.Digests;
import dev.baton.filters.FilterRules;
import java.io.IOException;
import java.io.InputStream;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * What stands before an XA transaction's stored events: the source's version (4 bytes), flags (1), and the original
 * with its length (2) if a flag says so. Format 1 stored every event, and so never has an original.
 *
 * @param original null unless the rules left something out
 */
record XaPreamble(FormatDescription format, @Nullable Original original) {
    private static final int HAS_CHECKSUMS = 1;
    private static final int HAS_ORIGINAL = 2;

    /**
     * Where the whole transaction was read, in case other rules hold when it commits.
     *
     * @param rules a digest of those that narrowed it
     * @param start a digest of its XA START event
     */
    record Original(String rules, String file, long offset, String start) {
        static Original of(Event start, ApplierOptions options) {
            return new Original(rulesOf(options), start.file(), start.offset(), Digests.of(start.bytes()));
        }

        boolean startsWith(Event event) {
            return start.equals(Digests.of(event.bytes()));
        }

        boolean wasNarrowedBy(ApplierOptions options) {
            return rules.equals(rulesOf(options));
        }
    }

    private static String rulesOf(ApplierOptions options) {
        ColumnRules columns = options.columnRules();
        List<String> onColumns = new ArrayList<>(columns.ignored());
        columns.keeps().forEach(keep -> onColumns.add(keep.text()));
        columns.masks().forEach(mask -> onColumns.add(mask.text()));
        List<Object> rules = List.of(
                Arrays.stream(FilterRules.Kind.values())
                        .filter(kind -> !options.filters().of(kind).isEmpty())
                        .map(kind -> kind.option() + options.filters().of(kind))
                        .toList(),
                onColumns,
                options.rowRules().keeps().stream().map(RowRules.Keep::text).toList(),
                options.rowRules().ignores().stream().map(RowRules.Ignore::text).toList(),
                options.replicateAccounts(),
                options.semantics());
        return Digests.of(rules.toString());
    }

    static XaPreamble read(InputStream in) throws IOException {
        ByteReader fields = next(in, 5);
        int version = (int) fields.unsigned(4);
        int flags = fields.u8();
        FormatDescription format = FormatDescription.ofStoredEvents(version, (flags & HAS_CHECKSUMS) != 0);
        if ((flags & HAS_ORIGINAL) == 0) {
            return new XaPreamble(format, null);
        }
        ByteReader rest = next(in, next(in, 2).u16());
        Original original = new Original(rest.packedText(), rest.packedText(), rest.packed(), rest.packedText());
        return new XaPreamble(format, original);
    }

    private static ByteReader next(InputStream in, int length) throws IOException {
        byte[] bytes = in.readNBytes(length);
        return new ByteReader(bytes, 0, bytes.length);
    }

    byte[] encode() {
        ByteSink out = new ByteSink()
                .littleEndian(format.version(), 4)
                .u8((format.hasChecksums() ? HAS_CHECKSUMS : 0) | (original == null ? 0 : HAS_ORIGINAL));
        if (original != null) {
            ByteSink rest = new ByteSink()
                    .packed(original.rules)
                    .packed(original.file)
                    .packed(original.offset)
                    .packed(original.start);
            out.littleEndian(rest.size(), 2).bytes(rest.toArray());
        }
        return out.toArray();
    }
}
