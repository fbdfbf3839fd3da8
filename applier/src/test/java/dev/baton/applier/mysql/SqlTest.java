package dev.baton.applier.mysql;

import static org.assertj.core.api.Assertions.assertThat;

import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class SqlTest {
    @Test
    void readsEveryEscapeAsMysqlDoes() {
        assertThat(Sql.unquoteString("'\\0\\b\\n\\r\\t\\Z\\\\\\'\\q'")).isEqualTo("\0\b\n\r\t\032\\'q");
        assertThat(Sql.unquoteString("'a\\_b\\%'")).isEqualTo("a\\_b\\%");
        assertThat(Sql.unquoteString("'it''s \"\"'")).isEqualTo("it's \"\"");
        assertThat(Sql.unquoteString("\"\"\"\"")).isEqualTo("\"");
    }

    @ParameterizedTest
    @ValueSource(strings = {"", "a", "`", "a``b", "\"a\"", "a\\"})
    void readsBackTheNamesThatItQuotes(String name) {
        assertThat(Sql.unquoteName(Sql.name(name))).isEqualTo(name);
    }
}
