package dev.baton.applier.plan.statements;

/** Something that a database on the target holds. */
public record TargetObject(Type type, String name) {
    /** Named as in a DROP statement. */
    public enum Type {
        TABLE,
        VIEW,
        PROCEDURE,
        FUNCTION,
        EVENT
    }
}
