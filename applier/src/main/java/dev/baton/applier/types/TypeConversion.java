package dev.baton.applier.types;

/** The values of {@code replica_type_conversions}. */
public enum TypeConversion {
    ALL_LOSSY,
    ALL_NON_LOSSY,
    ALL_SIGNED,
    ALL_UNSIGNED
}
