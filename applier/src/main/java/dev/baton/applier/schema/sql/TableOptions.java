package dev.baton.applier.schema.sql;

import java.util.HashSet;
import java.util.Set;

/** The options of a table or a database that bear on columns and keys. Each is in lower case, and empty if not given. */
public final class TableOptions {
    private static final Set<String> IGNORED_WITH_VALUE = Set.of("""
            ALGORITHM AUTOEXTEND_SIZE AUTO_INCREMENT AVG_ROW_LENGTH CHECKSUM COMMENT COMPRESSION CONNECTION \
            DELAY_KEY_WRITE ENCRYPTION ENGINE_ATTRIBUTE INSERT_METHOD KEY_BLOCK_SIZE LOCK MAX_ROWS MIN_ROWS PACK_KEYS \
            PASSWORD ROW_FORMAT SECONDARY_ENGINE SECONDARY_ENGINE_ATTRIBUTE STATS_AUTO_RECALC STATS_PERSISTENT \
            STATS_SAMPLE_PAGES STORAGE TABLESPACE TABLE_CHECKSUM UNION""".split(" ", -1));
    private static final Set<String> IGNORED = Set.of("""
            , ; DEFAULT FORCE ENABLE DISABLE KEYS WITH WITHOUT VALIDATION START TRANSACTION REMOVE PARTITIONING \
            UPGRADE SECONDARY_LOAD SECONDARY_UNLOAD""".split(" ", -1));

    private String charset = "";
    private String collation = "";
    private String engine = "";
    private boolean converts;
    private final Set<String> namedByConvert = new HashSet<>();
    private final Set<String> namedAsDefault = new HashSet<>();

    /**
     * Reads to the end. An ALTER TABLE may have options in several of its clauses, and after the last.
     *
     * @throws IllegalArgumentException at a word that it does not know
     */
    public TableOptions read(Cursor in) {
        boolean converting = false;
        while (!in.atEnd() && !in.at("PARTITION", "BY")) {
            if (!converts && in.accept("CONVERT", "TO")) {
                converting = true;
                converts = true;
            } else if (in.acceptCharset()) {
                charset = once(charset, name(in));
                (converting ? namedByConvert : namedAsDefault).add(charset);
            } else if (in.accept("COLLATE")) {
                collation = once(collation, name(in));
                (converting ? namedByConvert : namedAsDefault).add(collation);
            } else if (in.accept("ENGINE")) {
                engine = name(in);
            } else if (in.accept("DATA", "DIRECTORY") || in.accept("INDEX", "DIRECTORY") || in.accept("READ", "ONLY")) {
                name(in);
            } else if (in.current().in(IGNORED_WITH_VALUE)) {
                in.take();
                in.accept("=");
                in.skipTerm();
            } else if (in.current().in(IGNORED)) {
                in.take();
            } else {
                throw in.unknown();
            }
        }
        if (converts && !namedAsDefault.isEmpty() && !namedAsDefault.equals(namedByConvert)) {
            throw new IllegalArgumentException("it both converts the table and sets another default collation");
        }
        return this;
    }

    private static String once(String earlier, String name) {
        if (!earlier.isEmpty() && !earlier.equals(name)) {
            throw new IllegalArgumentException("it names two character sets or collations");
        }
        return name;
    }

    private static String name(Cursor in) {
        in.accept("=");
        return in.lowerCaseName();
    }

    /** May be {@code default}, for that of the database. */
    public String charset() {
        return charset;
    }

    public String collation() {
        return collation;
    }

    public String engine() {
        return engine;
    }

    /** Whether the character set is that of a CONVERT TO. */
    public boolean converts() {
        return converts;
    }
}
