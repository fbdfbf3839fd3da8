package dev.baton.it.differential;

import java.util.List;

/** One of the four ways that baton runs each case. */
record Variant(String writer, String semantics) {
    /** The native replica follows the same directives as this variant. */
    static final Variant LIKE_MYSQL = new Variant("rows", "native");

    static final List<Variant> ALL =
            List.of(new Variant("rows", "safe"), LIKE_MYSQL, new Variant("sql", "safe"), new Variant("sql", "native"));

    /** Whether each word of a selector, such as {@code sql,safe}, names this variant's writer or semantics. */
    boolean matches(String selector) {
        return selector.isEmpty() || List.of(writer, semantics).containsAll(List.of(selector.split(",")));
    }

    List<String> options() {
        return List.of("--writer=" + writer, "--semantics=" + semantics);
    }

    @Override
    public String toString() {
        return writer + "," + semantics;
    }
}
