package dev.baton.tools.types;

import dev.baton.applier.plan.types.Compatibility;
import dev.baton.applier.plan.types.TypeConversion;
import dev.baton.applier.schema.ColumnDefinition;
import dev.baton.applier.schema.types.Charsets;
import dev.baton.copy.scan.RowMetadata;
import dev.baton.tools.types.ColumnSimulation.Replica;
import java.util.HashSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** A source's column and the target's that it feeds. */
public record TypePair(ColumnDefinition source, ColumnDefinition target) {
    /** MySQL's verdict on the types. */
    public enum Fit {
        EQUAL,
        /** A temporal type in its forms from before and after 5.6. */
        OTHER_LAYOUT,
        WIDENING,
        NARROWING,
        INCOMPATIBLE
    }

    public Fit fit() {
        return switch (Compatibility.of(RowMetadata.MINIMAL.logged(source), target)) {
            case EQUAL -> Fit.EQUAL;
            case OTHER_LAYOUT -> Fit.OTHER_LAYOUT;
            case WIDENING, TIE -> Fit.WIDENING;
            case NARROWING -> Fit.NARROWING;
            case UNRELATED -> Fit.INCOMPATIBLE;
        };
    }

    /** What {@code replica_type_conversions} must hold, or null if nothing is needed or nothing helps. */
    public @Nullable TypeConversion needs() {
        return switch (fit()) {
            case WIDENING -> TypeConversion.ALL_NON_LOSSY;
            case NARROWING -> TypeConversion.ALL_LOSSY;
            case EQUAL, OTHER_LAYOUT, INCOMPATIBLE -> null;
        };
    }

    public ColumnSimulation simulation(Replica replica, Charsets charsets) {
        return new ColumnSimulation(source, target, replica, charsets);
    }

    /** The same replica, once it has the flag that the pair needs. */
    public Replica permitting(Replica replica) {
        Set<TypeConversion> flags = new HashSet<>(replica.flags());
        Optional.ofNullable(needs()).ifPresent(flags::add);
        return new Replica(replica.semantics(), flags, replica.metadata(), replica.allowsLoss());
    }

    /** For this baton and a native replica with the same flags, once both permit the pair. */
    public List<Hazard> hazards(Replica baton, Charsets charsets) {
        Replica permitted = permitting(baton);
        return Hazards.of(source, target, simulation(permitted.asMysql(), charsets), simulation(permitted, charsets));
    }
}
