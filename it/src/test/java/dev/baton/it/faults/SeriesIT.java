package dev.baton.it.faults;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.List;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** What MySQL's series log differently. The profile {@code old-servers} runs it with each of them. */
class SeriesIT extends OnSharedServers {
    /** Before 9, a source does not log cascaded changes. */
    @ParameterizedTest
    @ValueSource(strings = {"--writer=rows", "--writer=sql"})
    void cascadesHappenOnce(String writer) {
        source.run("""
                CREATE DATABASE app; USE app; CREATE TABLE parent (id INT PRIMARY KEY);
                CREATE TABLE child (id INT PRIMARY KEY, parent INT,
                  FOREIGN KEY (parent) REFERENCES parent (id) ON UPDATE CASCADE ON DELETE CASCADE);
                INSERT INTO parent VALUES (1), (2), (3); INSERT INTO child VALUES (10, 1), (20, 2), (30, 3);
                UPDATE parent SET id = 4 WHERE id = 1; DELETE FROM parent WHERE id = 2; INSERT INTO parent VALUES (2);
                SET foreign_key_checks = 0; DELETE FROM parent WHERE id = 3""");
        link.catchUp(writer).assertSuccess();
        assertThat(target.value("SELECT * FROM app.child ORDER BY id")).isEqualTo("10, 4; 30, 3");
    }

    /** 5.7 logs neither signedness nor charsets, has modes that 8.0 dropped, and ignores CHECK. */
    @ParameterizedTest
    @ValueSource(strings = {"--writer=rows", "--writer=sql"})
    void definitionsAndValuesKeepTheSourcesMeaning(String writer) {
        source.run("""
                CREATE DATABASE app; USE app; SET sql_mode = %s;
                CREATE TABLE "t" (n INT UNSIGNED PRIMARY KEY, old VARCHAR(9) CHARSET latin1, wide TEXT CHARSET utf8mb4,
                  doc JSON, stamp TIMESTAMP, CHECK (n > %d));
                INSERT INTO t (n, old, wide, doc) VALUES (4294967295, 'é€', '😀', '{"a": [1, 2.5]}'), (1, '', '', NULL);
                UPDATE t SET n = n - 1, doc = JSON_SET(doc, '$.b', 3) WHERE n > 1""".formatted(
                        source.isAtLeast("8.0") ? "'ANSI'" : "'ANSI,NO_AUTO_CREATE_USER,NO_FIELD_OPTIONS'",
                        source.isAtLeast("8.0") ? 0 : 1));
        link.catchUp(writer).assertSuccess();
        for (String query : List.of(
                "SELECT n, HEX(old), HEX(wide), doc, UNIX_TIMESTAMP(stamp) FROM app.t ORDER BY n",
                "SELECT column_name, collation_name, is_nullable FROM information_schema.columns"
                        + " WHERE table_schema = 'app' ORDER BY ordinal_position")) {
            assertThat(target.value(query)).isEqualTo(source.value(query));
        }
    }
}
