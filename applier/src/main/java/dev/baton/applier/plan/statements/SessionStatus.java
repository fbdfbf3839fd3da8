package dev.baton.applier.plan.statements;

import dev.baton.applier.binlog.ByteReader;
import dev.baton.applier.binlog.ByteSink;
import dev.baton.applier.binlog.Event;
import dev.baton.applier.binlog.QueryEvent;
import dev.baton.applier.mysql.Sql;
import dev.baton.applier.schema.Collation;
import dev.baton.applier.schema.sql.Dialect;
import dev.baton.applier.schema.sql.LoggedStatement;
import dev.baton.applier.schema.sql.SqlText;
import java.nio.charset.StandardCharsets;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** The source session's state that a Query event carries. */
final class SessionStatus {
    private static final long MODES_REMOVED_IN_8_0 = 0x1003FF00L;
    private static final long NO_DIR_IN_CREATE = 0x80;
    private static final int TOO_MANY_DATABASES = 254;
    private static final int FIRST_WITH_TABLE_ENCRYPTION = 80016;
    private static final int FIRST_WITH_INVISIBLE_KEYS = 80030;
    private static final int FIRST_WITH_CASCADE_TRIGGERS = 90700;

    /** Those that are left as they are when the event does not carry them. */
    private final Map<String, String> optional = new LinkedHashMap<>();

    private final List<String> usedDatabases = new ArrayList<>();
    final QueryEvent query;
    private final int targetVersion;
    private long microseconds;
    private long flags;
    private long sqlMode;
    private int increment = 1;
    private int offset = 1;
    private int clientCollation = Collation.UTF8MB4_GENERAL_CI;
    private int connectionCollation = Collation.UTF8MB4_GENERAL_CI;
    private int serverCollation = Collation.UTF8MB4_GENERAL_CI;
    private int utf8mb4Collation = Collation.UTF8MB4_GENERAL_CI;
    private int databaseCollation;
    private int timeNames;
    private int cascadeTriggers;
    private long updatedTables;
    private @Nullable String account;
    private boolean listsDatabases;

    SessionStatus(QueryEvent query, int targetVersion) {
        this.query = query;
        this.targetVersion = targetVersion;
        ByteReader in = new ByteReader(query.status(), 0, query.status().length);
        while (in.remaining() > 0) {
            read(in.u8(), in);
        }
    }

    private void read(int code, ByteReader in) {
        switch (code) {
            case 0 -> flags = in.unsigned(4);
            case 1 -> sqlMode = in.unsigned(8);
            case 3 -> {
                increment = in.u16();
                offset = in.u16();
            }
            case 4 -> {
                clientCollation = in.u16();
                connectionCollation = in.u16();
                serverCollation = in.u16();
            }
            case 5 -> optional.put("time_zone", Sql.text(in.text(in.u8())));
            case 6 -> in.skip(in.u8());
            case 7 -> timeNames = in.u16();
            case 8 -> databaseCollation = in.u16();
            case 9 -> updatedTables = in.unsigned(8);
            case 10 -> in.skip(4);
            case 11 -> account = Sql.name(in.text(in.u8())) + "@" + Sql.name(in.text(in.u8()));
            case 12 -> readUsedDatabases(in);
            case 13 -> microseconds = in.unsigned(3);
            case 16 -> optional.put(StatementPlan.TIMESTAMP_DEFAULTS, Integer.toString(in.u8()));
            case 17 -> in.skip(8);
            case 18 -> utf8mb4Collation = in.u16();
            case 19 -> optional.put("sql_require_primary_key", Integer.toString(in.u8()));
            case 20 -> {
                int encryption = in.u8();
                if (targetVersion >= FIRST_WITH_TABLE_ENCRYPTION) {
                    optional.put("default_table_encryption", Integer.toString(encryption));
                }
            }
            case 21 -> cascadeTriggers = in.u8();
            // Values carry no length, so nothing after an unknown code can be read.
            default -> in.skip(in.remaining());
        }
    }

    private void readUsedDatabases(ByteReader in) {
        listsDatabases = true;
        for (int left = in.u8(); left > 0 && left != TOO_MANY_DATABASES; left--) {
            ByteSink name = new ByteSink();
            for (int next = in.u8(); next != 0; next = in.u8()) {
                name.u8(next);
            }
            usedDatabases.add(new String(name.toArray(), StandardCharsets.UTF_8));
        }
    }

    /** Those of all the tables that it has read or written. None if they are over 16, or a foreign key takes part. */
    List<String> usedDatabases() {
        return usedDatabases;
    }

    /**
     * Has the statement read as the server wrote it, if it is the CREATE TABLE that stands for a CREATE TABLE … SELECT, or
     * for one LIKE a temporary table. That is in UTF-8 and has backslash escapes, but is logged under the client's settings.
     * A client may send the very same text, which is then logged with its databases.
     */
    SessionStatus forServerWrittenTable() {
        SqlText text = text(NoTarget.INSTANCE).asServerWrote();
        if (text != null
                && ((!listsDatabases && query.event().format().version() >= LoggedStatement.FIRST_TO_LOG_DATABASES)
                        || query.event().hasFlag(Event.FLAG_THREAD_SPECIFIC)
                        || text.toString().endsWith(" START TRANSACTION"))) {
            clientCollation = Collation.UTF8MB4_GENERAL_CI;
            connectionCollation = Collation.UTF8MB4_GENERAL_CI;
            sqlMode = text.dialect().sqlMode();
        }
        return this;
    }

    EditedText text(TargetObjects target) {
        return new EditedText(
                query.sql(), new Dialect(clientCollation, target.charsetOf(clientCollation), sqlMode, targetVersion));
    }

    /** One bit for each table of a multi-table UPDATE, in the order named; set if the table is written. */
    long updatedTables() {
        return updatedTables;
    }

    /** Who ran the statement, as SQL. The source logs this only where it matters. */
    @Nullable
    String account() {
        return account;
    }

    @Nullable
    String timeZone() {
        return optional.get("time_zone");
    }

    LoggedStatement logged() {
        return new LoggedStatement(
                text(NoTarget.INSTANCE),
                query.database(),
                serverCollation,
                utf8mb4Collation,
                !"0".equals(optional.get(StatementPlan.TIMESTAMP_DEFAULTS)),
                query.event().hasFlag(Event.FLAG_THREAD_SPECIFIC),
                query.errorNumber() != 0);
    }

    int serverCollation() {
        return serverCollation;
    }

    Map<String, String> settings() {
        Map<String, String> settings = new LinkedHashMap<>();
        settings.put(
                "timestamp", String.format(Locale.ROOT, "%d.%06d", query.event().timestamp(), microseconds));
        settings.put("sql_auto_is_null", flag(14) ? "1" : "0");
        settings.put("foreign_key_checks", flag(26) ? "0" : "1");
        settings.put("unique_checks", flag(27) ? "0" : "1");
        // Whether DATA DIRECTORY is honoured is the target's choice.
        settings.put(
                "sql_mode",
                Long.toUnsignedString(sqlMode & ~MODES_REMOVED_IN_8_0 & ~NO_DIR_IN_CREATE)
                        + "|IF(FIND_IN_SET('NO_DIR_IN_CREATE',@@global.sql_mode)," + NO_DIR_IN_CREATE + ",0)");
        settings.put("auto_increment_increment", Integer.toString(increment));
        settings.put("auto_increment_offset", Integer.toString(offset));
        settings.put("character_set_client", Integer.toString(clientCollation));
        settings.put("collation_connection", Integer.toString(connectionCollation));
        settings.put("collation_server", Integer.toString(serverCollation));
        settings.put("collation_database", databaseCollation == 0 ? "DEFAULT" : Integer.toString(databaseCollation));
        settings.put("default_collation_for_utf8mb4", Integer.toString(utf8mb4Collation));
        settings.put("lc_time_names", Integer.toString(timeNames));
        if (targetVersion >= FIRST_WITH_INVISIBLE_KEYS) {
            settings.put("sql_generate_invisible_primary_key", "0");
        }
        if (targetVersion >= FIRST_WITH_CASCADE_TRIGGERS) {
            settings.put("enable_cascade_triggers", Integer.toString(cascadeTriggers));
        }
        settings.putAll(optional);
        return settings;
    }

    private boolean flag(int bit) {
        return (flags >> bit & 1) != 0;
    }
}
