package dev.baton.applier.schema.source;

import org.jspecify.annotations.Nullable;

/** What baton knows of a table on the source: its definition, or why it has none. */
public sealed interface TableState permits SourceTable, TableState.Unknown {
    /**
     * There is no definition.
     *
     * @param reason a clause, such as "baton does not know PERIOD there". It holds no string of the statement
     * @param needsNames whether its columns or members were last seen in another order than the target's
     */
    record Unknown(String reason, boolean needsNames) implements TableState {
        public Unknown(String reason) {
            this(reason, false);
        }
    }

    /** Whether {@link #toText} gave this for a definition. It is quicker than {@link #fromText}. */
    static boolean isDefinition(@Nullable String text) {
        return text != null && text.startsWith("(");
    }

    /** The text as the catalog would give it, which does not tell that a foreign key made an index. */
    static String withoutImplicitMarks(String text) {
        return TableText.withoutImplicitMarks(text);
    }

    /** One text for each value, to store. For a definition it is the part of a CREATE TABLE after the name. */
    default String toText() {
        return TableText.format(this);
    }

    /** Reads {@link #toText}. A text that is not understood gives {@link Unknown}. */
    static TableState fromText(String text) {
        return TableText.parse(text);
    }
}
