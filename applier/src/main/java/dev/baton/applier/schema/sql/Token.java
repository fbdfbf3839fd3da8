package dev.baton.applier.schema.sql;

import java.util.Set;

/**
 * A piece of a statement, with its place in the statement's bytes.
 *
 * @param key an unquoted word in upper case, or a punctuation mark; empty for all that cannot be a keyword
 */
public record Token(Type type, int start, int end, String key) {
    public enum Type {
        WORD,
        QUOTED_NAME,
        STRING,
        /** Punctuation, or an {@code @} with the unquoted variable or host name after it. */
        OTHER,
        END
    }

    public boolean is(String word) {
        return key.equals(word);
    }

    public boolean in(Set<String> words) {
        return words.contains(key);
    }

    public boolean isName() {
        return type == Type.WORD || type == Type.QUOTED_NAME;
    }

    public boolean isEnd() {
        return type == Type.END;
    }
}
