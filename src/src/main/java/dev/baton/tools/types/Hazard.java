package dev.baton.tools.types;

/**
 * A kind of value that the source's column can hold, and that one of two replicas does not carry over intact.
 *
 * @param example names such a value
 * @param mysql what a native replica does with it
 */
public record Hazard(Cause cause, String example, ValueOutcome mysql, ValueOutcome baton) {
    /** What differs between the columns. */
    public enum Cause {
        SIGNEDNESS,
        RANGE,
        PRECISION,
        CHARSET,
        LENGTH,
        PADDING,
        MEMBERS,
        GEOMETRY,
        NULLABILITY
    }
}
