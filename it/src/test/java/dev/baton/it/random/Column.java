package dev.baton.it.random;

/**
 * A column that statements can assign.
 *
 * @param attributes such as a default; a column that has any may be left out of an insert
 */
record Column(String name, Type type, boolean nullable, String attributes) {
    String definition() {
        return name + " " + type.sql() + (nullable ? " NULL" : " NOT NULL") + attributes;
    }

    String value(Dice dice) {
        return nullable && dice.percent(20) ? "NULL" : dice.pick(type.values());
    }

    boolean is(Type.Family family) {
        return type.family() == family;
    }
}
