package dev.baton.applier.plan.types;

import dev.baton.applier.support.Api;
import java.util.Set;
import java.util.stream.Collectors;

/** The values of {@code replica_type_conversions}. */
@Api
public enum TypeConversion {
    ALL_LOSSY,
    ALL_NON_LOSSY,
    ALL_SIGNED,
    ALL_UNSIGNED;

    /** As the setting is written. */
    public static String text(Set<TypeConversion> flags) {
        return flags.stream().sorted().map(Enum::name).collect(Collectors.joining(","));
    }
}
