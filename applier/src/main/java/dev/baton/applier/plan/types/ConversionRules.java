package dev.baton.applier.plan.types;

import dev.baton.applier.binlog.ByteSink;
import dev.baton.applier.binlog.SourceColumn;
import dev.baton.applier.binlog.WireType;
import dev.baton.applier.binlog.value.Decimals;
import dev.baton.applier.binlog.value.Temporal;
import dev.baton.applier.binlog.value.Temporals;
import dev.baton.applier.schema.ColumnDefinition;
import dev.baton.applier.schema.types.Charsets;
import dev.baton.applier.schema.types.Encodings;
import java.math.BigDecimal;
import java.util.Set;

/** Decides whether one column may replicate to another, and how its values are converted. */
public final class ConversionRules {
    private final Semantics semantics;
    private final Set<TypeConversion> flags;
    private final Charsets charsets;
    private final Encodings encodings;

    public ConversionRules(Semantics semantics, Set<TypeConversion> flags, Charsets charsets) {
        this.semantics = semantics;
        this.flags = Set.copyOf(flags);
        this.charsets = charsets;
        encodings = new Encodings(charsets);
    }

    /** Permits every conversion, and tells of each value that one alters. */
    public static ConversionRules exact(Charsets charsets) {
        return new ConversionRules(
                Semantics.SAFE, Set.of(TypeConversion.ALL_LOSSY, TypeConversion.ALL_NON_LOSSY), charsets);
    }

    public ColumnPlan plan(SourceColumn source, ColumnDefinition target) {
        Compatibility verdict = Compatibility.of(source, target);
        if (!verdict.isAllowedBy(flags)) {
            return refuse(source, target, verdict);
        }
        return new ColumnPlan.Accepted(
                switch (semantics) {
                    case SAFE -> new SafeConverters(flags, encodings).of(source, target);
                    case NATIVE -> new NativeConverters(flags, encodings).of(source, target, verdict);
                },
                verdict == Compatibility.EQUAL || verdict == Compatibility.TIE);
    }

    /** The wire form, with its length prefix, of 0, the empty string, the zero date or ENUM index 0. */
    public static byte[] zeroValue(ColumnDefinition column) {
        WireType wire = column.wire();
        ByteSink out = new ByteSink();
        switch (wire.type()) {
            case DECIMAL -> Decimals.write(BigDecimal.ZERO, wire.size(), wire.scale(), out);
            case TIME, DATETIME -> Temporals.write(wire, new Temporal(false, 0, 0, 0, 0, 0, 0, 0), out);
            default -> out.zeros(wire.prefixLength() + wire.fixedLength());
        }
        return out.toArray();
    }

    private ColumnPlan refuse(SourceColumn source, ColumnDefinition target, Compatibility verdict) {
        Integer collation = source.collationId();
        String sourceType = TypeNames.of(source, collation == null ? null : charsets.collation(collation));
        String remedy = "Give the target's column the source's type";
        TypeConversion flag =
                verdict == Compatibility.NARROWING ? TypeConversion.ALL_LOSSY : TypeConversion.ALL_NON_LOSSY;
        return new ColumnPlan.Refused(
                "is " + sourceType + " on the source but " + TypeNames.of(target) + " on the target",
                verdict == Compatibility.UNRELATED
                        ? remedy + ": no setting converts between these two."
                        : remedy + ", or add " + flag + " to --replica-type-conversions.");
    }
}
