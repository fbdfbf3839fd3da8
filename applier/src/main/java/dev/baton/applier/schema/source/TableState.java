package dev.baton.applier.schema.source;

/** What baton knows of a table on the source: its definition, or why it has none. */
public sealed interface TableState permits SourceTable, TableState.Unknown {
    /** @param reason a clause, such as "baton does not know PERIOD there". It holds no string of the statement */
    record Unknown(String reason) implements TableState {}

    /** One text for each value, to store. For a definition it is the part of a CREATE TABLE after the name. */
    default String toText() {
        return TableText.format(this);
    }

    /** Reads {@link #toText}. A text that is not understood gives {@link Unknown}. */
    static TableState fromText(String text) {
        return TableText.parse(text);
    }
}
