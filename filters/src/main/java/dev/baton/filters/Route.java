package dev.baton.filters;

import java.util.List;

/** One {@code --route}: a pattern over the source's tables, and where they go. A {@code %} there keeps that name. */
public final class Route {
    private static final String SAME = "%";
    private static final int LONGEST_NAME = 64;

    private final String text;
    private final TableName from;
    private final TableName to;
    private final Wildcard databases;
    private final Wildcard tables;

    Route(String text, boolean ignoreCase) {
        String[] sides = text.split(FilterRules.ARROW, -1);
        this.text = text;
        from = split(sides[0]);
        to = split(sides[1]);
        databases = new Wildcard(from.database(), ignoreCase);
        tables = new Wildcard(from.table(), ignoreCase);
    }

    /** @throws IllegalArgumentException saying what to write instead */
    static void validate(String text) {
        String[] sides = text.split(FilterRules.ARROW, -1);
        if (sides.length != 2) {
            throw new IllegalArgumentException(
                    "write it as 'DATABASE.TABLE->DATABASE.TABLE', in quotes so that the shell leaves the > alone.");
        }
        split(sides[0]);
        TableName to = split(sides[1]);
        for (String name : List.of(to.database(), to.table())) {
            if ((!name.equals(SAME) && isOpen(name))
                    || DottedName.unescaped(name).length() > LONGEST_NAME) {
                throw new IllegalArgumentException("'" + name + "' is no place to go. After the arrow, write a name of"
                        + " up to 64 characters, or a lone % to keep the source's.");
            }
        }
    }

    private static TableName split(String side) {
        List<String> parts = DottedName.parts(side.strip());
        if (parts.size() != 2 || !parts.stream().allMatch(DottedName::isName)) {
            throw new IllegalArgumentException(
                    "write each side as DATABASE.TABLE, with one dot and without backticks around the names."
                            + " Put a \\ before a dot in a name.");
        }
        return new TableName(parts.get(0), parts.get(1));
    }

    boolean matches(TableName source) {
        return databases.matches(source.database()) && tables.matches(source.table());
    }

    boolean matchesSomeTableOf(String database) {
        return databases.matches(database);
    }

    TableName destinationOf(TableName source) {
        return new TableName(
                to.database().equals(SAME) ? source.database() : DottedName.unescaped(to.database()),
                keepsTableName() ? source.table() : DottedName.unescaped(to.table()));
    }

    /** Whether the table could be where this route leads. */
    public boolean leadsTo(TableName target) {
        return destinationOf(target).equals(target);
    }

    public boolean keepsTableName() {
        return to.table().equals(SAME);
    }

    /** Whether any number of tables can end up in one, including some that nobody has seen yet. */
    public boolean merges() {
        return (isOpen(from.database()) && !to.database().equals(SAME)) || (isOpen(from.table()) && !keepsTableName());
    }

    private static boolean isOpen(String pattern) {
        return DottedName.syntaxOf(pattern).contains("%");
    }

    /** As it is typed. */
    @Override
    public String toString() {
        return "--route=" + Shell.quote(text);
    }
}
