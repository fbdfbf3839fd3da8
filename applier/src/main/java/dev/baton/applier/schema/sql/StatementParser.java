package dev.baton.applier.schema.sql;

import dev.baton.applier.schema.sql.ParsedStatement.Form;
import dev.baton.applier.schema.sql.ParsedStatement.Trait;
import java.util.ArrayList;
import java.util.EnumSet;
import java.util.List;
import java.util.Set;

/** Reads a statement as far as its kind and the names it changes. The source has already checked its syntax. */
public final class StatementParser {
    private static final Set<String> TABLE_WORDS = Set.of("TABLE", "TABLES");
    private static final Set<String> LOG_OPTIONS = Set.of("NO_WRITE_TO_BINLOG", "LOCAL");
    private static final Set<String> OBJECT_OPTIONS = Set.of(
            "ALGORITHM",
            "=",
            "UNDEFINED",
            "MERGE",
            "TEMPTABLE",
            "SQL",
            "SECURITY",
            "INVOKER",
            "UNIQUE",
            "FULLTEXT",
            "SPATIAL",
            "ONLINE",
            "OFFLINE",
            "IGNORE",
            "AGGREGATE",
            "JSON",
            "RELATIONAL",
            "DUALITY",
            "MATERIALIZED",
            "EXTERNAL");
    private static final Set<String> DATABASE_OPTIONS =
            Set.of("DEFAULT", "CHARACTER", "CHAR", "CHARSET", "COLLATE", "ENCRYPTION", "READ");

    private final Cursor in;
    private final long updatedTables;
    private final Set<Trait> traits = EnumSet.noneOf(Trait.class);

    private StatementParser(Cursor in, long updatedTables) {
        this.in = in;
        this.updatedTables = updatedTables;
    }

    public static ParsedStatement parse(Cursor in, long updatedTables) {
        return new StatementParser(in, updatedTables).statement();
    }

    private ParsedStatement statement() {
        String verb = in.current().key();
        if (DmlParser.VERBS.contains(verb) && !in.at("LOAD", "INDEX")) {
            List<Name> written = new DmlParser(in, updatedTables).writtenTables();
            return of(written.isEmpty() ? Form.CALL : Form.DML, written);
        }
        in.take();
        return switch (verb) {
            case "SELECT", "DO", "CALL" -> of(Form.CALL, in.following().is(".") ? List.of(in.name()) : List.of());
            case "CREATE", "ALTER", "DROP" -> definition(verb);
            case "RENAME" -> in.at("USER") ? of(Form.ACCOUNT) : rename();
            case "TRUNCATE" -> {
                in.accept("TABLE");
                traits.addAll(List.of(Trait.REPEATABLE, Trait.HIDDEN_EFFECT));
                yield of(Form.ALTER_TABLE, in.name());
            }
            case "ANALYZE", "OPTIMIZE", "REPAIR", "FLUSH" -> maintenance();
            case "GRANT", "REVOKE" -> grant(verb);
            case "SET" -> of(in.at("PASSWORD") || in.at("DEFAULT", "ROLE") ? Form.ACCOUNT : Form.OTHER);
            default -> of(Form.OTHER);
        };
    }

    private ParsedStatement definition(String verb) {
        skipOptions();
        String object = in.take().key();
        if (in.accept("IF", "EXISTS") || (in.accept("IF", "NOT") && in.accept("EXISTS"))) {
            traits.add(Trait.REPEATABLE);
        }
        boolean create = verb.equals("CREATE");
        boolean drop = verb.equals("DROP");
        if (!create
                && !drop
                && Set.of("VIEW", "PROCEDURE", "FUNCTION", "DATABASE", "SCHEMA").contains(object)) {
            traits.add(Trait.REPEATABLE);
        }
        return switch (object) {
            case "TABLE", "TABLES" -> {
                if (drop) {
                    yield of(Form.DROP, in.names());
                }
                yield create ? of(Form.CREATE_TABLE, in.name()) : alterTable();
            }
            case "VIEW" -> {
                traits.add(Trait.VIEW);
                yield drop ? of(Form.DROP, in.names()) : of(Form.VIEW, in.name());
            }
            case "INDEX" -> of(Form.ALTER_TABLE, nameAfterOn());
            case "TRIGGER" -> drop ? of(Form.DROP_TRIGGER, in.name()) : createTrigger();
            case "PROCEDURE" -> of(Form.PROCEDURE, in.name());
            // A loadable function has no parameter list, and no database.
            case "FUNCTION" -> in.following().is("RETURNS") ? of(Form.OTHER) : of(Form.FUNCTION, in.name());
            case "LIBRARY" -> of(Form.LIBRARY, in.name());
            case "EVENT" -> event();
            case "DATABASE", "SCHEMA" -> {
                if (create || drop) {
                    yield of(create ? Form.CREATE_DATABASE : Form.DROP_DATABASE, in.name());
                }
                yield in.current().in(DATABASE_OPTIONS) ? of(Form.ALTER_DATABASE) : of(Form.ALTER_DATABASE, in.name());
            }
            case "USER", "ROLE" -> of(Form.ACCOUNT);
            default -> of(Form.OTHER);
        };
    }

    private void skipOptions() {
        while (true) {
            in.skipAll(OBJECT_OPTIONS);
            if (in.accept("OR", "REPLACE")) {
                traits.add(Trait.REPEATABLE);
            } else if (in.accept("TEMPORARY")) {
                traits.add(Trait.TEMPORARY);
            } else if (in.accept("DEFINER", "=")) {
                skipAccount();
            } else if (!in.accept("DEFINER")) {
                return;
            }
        }
    }

    private void skipAccount() {
        if (!in.acceptCurrentUser()) {
            in.take();
            if (in.current().key().startsWith("@") && in.take().is("@")) {
                in.take();
            }
        }
    }

    private ParsedStatement alterTable() {
        Name table = in.name();
        Name newName = null;
        while (!in.atEnd()) {
            if (in.accept("EXCHANGE", "PARTITION")) {
                in.skipTo(TABLE_WORDS);
                in.take();
                traits.add(Trait.HIDDEN_EFFECT);
                return of(Form.ALTER_TABLE, table, in.name());
            } else if (in.accept("TRUNCATE", "PARTITION")) {
                traits.addAll(List.of(Trait.REPEATABLE, Trait.HIDDEN_EFFECT));
            } else if (!in.accept("RENAME")) {
                in.skipTerm();
            } else if (!in.current().in(Set.of("COLUMN", "INDEX", "KEY"))) {
                in.skipAll(Set.of("TO", "AS", "="));
                newName = in.name();
            }
        }
        return newName == null ? of(Form.ALTER_TABLE, table) : of(Form.ALTER_AND_RENAME, table, newName);
    }

    private ParsedStatement rename() {
        if (!in.take().in(TABLE_WORDS)) {
            return of(Form.OTHER);
        }
        List<Name> names = new ArrayList<>();
        do {
            names.add(in.name());
            in.accept("TO");
            names.add(in.name());
        } while (in.accept(","));
        return of(Form.RENAME, names);
    }

    private ParsedStatement createTrigger() {
        Name trigger = in.name();
        Name table = nameAfterOn();
        String database = table.database() != null ? table.database() : trigger.database();
        return of(Form.CREATE_TRIGGER, trigger, new Name(database, table.object(), table.start(), table.end()));
    }

    private Name nameAfterOn() {
        in.skipTo(Set.of("ON"));
        in.take();
        return in.name();
    }

    private ParsedStatement event() {
        Name event = in.name();
        in.skipTo(Set.of("RENAME", "DO"));
        return in.accept("RENAME", "TO") ? of(Form.EVENT, event, in.name()) : of(Form.EVENT, event);
    }

    private ParsedStatement maintenance() {
        traits.addAll(List.of(Trait.REPEATABLE, Trait.HIDDEN_EFFECT));
        in.skipAll(LOG_OPTIONS);
        if (in.at("PRIVILEGES")) {
            return of(Form.FLUSH_PRIVILEGES);
        }
        boolean namesTables = in.take().in(TABLE_WORDS) && in.current().isName();
        return namesTables ? of(Form.MAINTENANCE, in.names()) : of(Form.OTHER);
    }

    private ParsedStatement grant(String verb) {
        if (verb.equals("GRANT")) {
            traits.add(Trait.REPEATABLE);
        }
        if (in.at("PROXY", "ON")) {
            return of(Form.ACCOUNT);
        }
        in.skipTo(Set.of("ON", "TO", "FROM"));
        if (!in.accept("ON")) {
            return of(Form.ACCOUNT);
        }
        if (in.accept("PROCEDURE") || in.accept("FUNCTION") || in.accept("LIBRARY")) {
            traits.add(Trait.ON_ROUTINE);
        }
        in.accept("TABLE");
        return of(Form.ACCOUNT, in.name());
    }

    private ParsedStatement of(Form form, Name... names) {
        return of(form, List.of(names));
    }

    private ParsedStatement of(Form form, List<Name> names) {
        return new ParsedStatement(form, names, traits);
    }
}
