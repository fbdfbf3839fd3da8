package dev.baton.config;

import dev.baton.filters.FilterRules.Kind;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import org.jspecify.annotations.Nullable;

/** Every option, for the command line and the configuration file alike. */
public enum Option {
    CONFIG(Scope.COMMAND, "FILE", "Read options from a my.cnf-style file."),
    RELAY_DIR(Scope.PROCESS, "DIR", "The folder that holds each channel's relay log and status."),
    CHANNEL(
            Scope.COMMAND,
            "NAME",
            "Only this channel. Repeatable where a command serves several. Run, check and verify take * and ?."),
    JSON(Scope.COMMAND, Option.FLAG, "Print the report as JSON."),
    VALUE(Scope.COMMAND, "VALUE", "A value of the source's type to try: as MySQL prints it, NULL, or X'00FF'."),
    BINLOG_ROW_METADATA(Scope.COMMAND, "LEVEL", "For a table of unknown definition: MINIMAL, or NONE before 8.0."),
    STATEMENT(Scope.COMMAND, "SQL", "A statement to judge, as it would be logged. Repeatable."),
    DEFAULT_DB(Scope.COMMAND, "DB", "The default database of the statement's session."),
    LOWER_CASE_TABLE_NAMES(Scope.COMMAND, "N", "As on the target: 0 (default), 1 or 2."),
    SCAN(Scope.COMMAND, Option.FLAG, "Count the source's rows that a conversion would alter, and show their keys."),
    SOURCE_TYPE(Scope.COMMAND, "DB.TABLE.COLUMN=TYPE", "Check as if the source's column had this type. Repeatable."),
    TARGET_TYPE(Scope.COMMAND, "DB.TABLE.COLUMN=TYPE", "Check as if the target's column had this type. Repeatable."),
    SUMMARY(Scope.COMMAND, Option.FLAG, "Print only the summary."),
    ROWS(Scope.COMMAND, Option.FLAG, "List each event's rows. Default: ON."),
    TOP(Scope.COMMAND, "N", "How many tables and transactions the summary names. Default: 10."),
    WAIT(Scope.COMMAND, "SECONDS", "How long to wait for a channel. Default: 30."),
    RESUME_FILE(Scope.COMMAND, "FILE", "Keep the progress here, and go on from it after an interruption."),
    REPAIR_SQL(
            Scope.COMMAND, Option.FLAG, "Print the SQL that makes the target equal. The report then goes to stderr."),
    GTIDS(Scope.COMMAND, "SET", "Until the target has these transactions of the sources."),
    CAUGHT_UP(Scope.COMMAND, Option.FLAG, "Until the target has all that the sources have committed by now."),
    WATCH(Scope.COMMAND, Option.FLAG, "Print again each second, as one line for each channel."),
    STAGE(Scope.COMMAND, "STAGE", "Only this stage: io or sql. Default: both."),
    CLEAR(Scope.COMMAND, Option.FLAG, "First forget all that was set. It also replaces a damaged control file."),
    CANCEL(Scope.COMMAND, Option.FLAG, "Take back a skip that has not happened yet."),
    DELETE_ROWS(Scope.COMMAND, Option.FLAG, "Also delete the channel's rows from tables with a --source-column."),
    ALLOW_PRIVILEGED_WRITES(
            Scope.COMMAND, Option.FLAG, "Accept a source that has read_only and cannot have super_read_only."),
    YES(Scope.COMMAND, Option.FLAG, "Do not ask first."),
    OUT(Scope.COMMAND, "DIR", "The folder for the report. Default: a new one, named after the scenario and the time."),
    PRINT(Scope.COMMAND, Option.FLAG, "Print the scenario's text, and run nothing."),
    WRITE_TO_SERVERS(Scope.COMMAND, Option.FLAG, "Let the lab load --source and --target, in schemas of its own."),
    DRY_RUN(Scope.COMMAND, Option.FLAG, "Show what would be done, and change nothing."),
    UNTIL_CAUGHT_UP(Scope.PROCESS, Option.FLAG, "Exit once all that was there at the start is done."),
    HTTP(Scope.PROCESS, "[HOST:]PORT", "Serve a live page, /metrics and /health. Default host: 127.0.0.1."),
    MAX_LAG(Scope.PROCESS, "TIME", "Fail /health beyond this lag, net of --source-delay: 30 or 5m. Default: no limit."),
    LOG_FORMAT(Scope.PROCESS, "FORMAT", "text (default), or json for one object a line."),
    REPLICA_NET_TIMEOUT(Scope.PROCESS, "SECONDS", "A connection that is silent for this long is lost. Default: 30."),

    SOURCE(Scope.FETCH, "[NAME=]URL", "A source, as mysql://user[:password]@host[:port]. One for each channel."),
    SOURCE_PASSWORD_FILE(Scope.FETCH, "[CHANNEL:]FILE", "Holds the password. Default: from BATON_SOURCE_PASSWORD."),
    SOURCE_SSL_MODE(Scope.FETCH, "[CHANNEL:]MODE", "DISABLED, PREFERRED, REQUIRED, VERIFY_CA or VERIFY_IDENTITY."),
    SOURCE_SSL_CA(Scope.FETCH, "[CHANNEL:]FILE", "The CAs that may sign the source's certificate, as PEM."),
    SOURCE_SSL_CRL(Scope.FETCH, "[CHANNEL:]FILE", "The certificates that those have revoked, as PEM."),
    SOURCE_SSL_CERT(Scope.FETCH, "[CHANNEL:]FILE", "The certificate to show to the source, as PEM."),
    SOURCE_SSL_KEY(Scope.FETCH, "[CHANNEL:]FILE", "That certificate's private key, as PEM."),
    SOURCE_PUBLIC_KEY_PATH(Scope.FETCH, "[CHANNEL:]FILE", "The source's RSA key, for logins without TLS."),
    START(
            Scope.FETCH,
            "WHERE",
            "Where a new channel starts: copy (the default for run), earliest, latest, gtids:SET or FILE:POS."),
    COPY_THREADS(Scope.FETCH, "N", "How many chunks of a first copy are under way at once. Default: 4."),
    COPY_CHUNK_ROWS(Scope.FETCH, "N", "The most rows in one chunk of a first copy. Default: 50000."),
    COPY_MAX_ROWS_PER_SECOND(Scope.FETCH, "RATE", "Copy no more rows a second than this. Default: 0, no limit."),
    COPY_MAX_BYTES_PER_SECOND(
            Scope.FETCH, "SIZE", "Copy no more bytes a second than this, such as 20M. Default: 0, no limit."),
    COPY_MAX_THREADS_RUNNING(
            Scope.FETCH, "N", "Start no chunk while the source's Threads_running is above this. Default: 0, no limit."),
    SERVER_ID(Scope.FETCH, "ID", "The id under which to register at the source. Default: automatic."),
    MAX_RELAY_LOG_SIZE(Scope.FETCH, "SIZE", "Start a new relay file at this size. Default: 128M."),
    RELAY_LOG_SPACE_LIMIT(Scope.FETCH, "SIZE", "Pause fetching at this total size. Default: 0, no limit."),

    TARGET(Scope.APPLY, "URL", "The target, as mysql://user[:password]@host[:port]."),
    TARGET_PASSWORD_FILE(Scope.APPLY, "[CHANNEL:]FILE", "Holds the password. Default: from BATON_TARGET_PASSWORD."),
    TARGET_SSL_MODE(Scope.APPLY, "[CHANNEL:]MODE", "DISABLED, PREFERRED, REQUIRED, VERIFY_CA or VERIFY_IDENTITY."),
    TARGET_SSL_CA(Scope.APPLY, "[CHANNEL:]FILE", "The CAs that may sign the target's certificate, as PEM."),
    TARGET_SSL_CRL(Scope.APPLY, "[CHANNEL:]FILE", "The certificates that those have revoked, as PEM."),
    TARGET_SSL_CERT(Scope.APPLY, "[CHANNEL:]FILE", "The certificate to show to the target, as PEM."),
    TARGET_SSL_KEY(Scope.APPLY, "[CHANNEL:]FILE", "That certificate's private key, as PEM."),
    TARGET_PUBLIC_KEY_PATH(Scope.APPLY, "[CHANNEL:]FILE", "The target's RSA key, for logins without TLS."),
    REPLICATE_DO_DB(Kind.DO_DB, "DB", "Replicate only this database."),
    REPLICATE_IGNORE_DB(Kind.IGNORE_DB, "DB", "Leave this database out."),
    REPLICATE_DO_TABLE(Kind.DO_TABLE, "DB.TABLE", "Replicate only this table."),
    REPLICATE_IGNORE_TABLE(Kind.IGNORE_TABLE, "DB.TABLE", "Leave this table out."),
    REPLICATE_WILD_DO_TABLE(Kind.WILD_DO_TABLE, "PATTERN", "Replicate only tables that match."),
    REPLICATE_WILD_IGNORE_TABLE(Kind.WILD_IGNORE_TABLE, "PATTERN", "Leave out tables that match."),
    REPLICATE_REWRITE_DB(Kind.REWRITE_DB, "FROM->TO", "Apply one database's changes to another."),
    ROUTE(Kind.ROUTE, "PATTERN->DB.TABLE", "Apply the tables that match to one table."),
    SOURCE_COLUMN(Kind.SOURCE_COLUMN, "[DB.TABLE.]COLUMN", "Fill this target column with each row's origin."),
    REPLICATE_ACCOUNTS(Scope.APPLY, Option.FLAG, "Also replicate account statements and rows of mysql.*."),
    SEMANTICS(Scope.APPLY, "MODE", "safe (default), or native for MySQL's result with its traps."),
    REPLICA_TYPE_CONVERSIONS(Scope.APPLY, "LIST", "Any of ALL_LOSSY, ALL_NON_LOSSY, ALL_SIGNED, ALL_UNSIGNED."),
    ALLOW_LOSS(Scope.APPLY, "DB.TABLE.COLUMN", "Let conversions alter this target column's values. Repeatable."),
    PAIR_COLUMN(Scope.APPLY, "DB.TABLE.COLUMN:NAME", "The target has this source column under that name. Repeatable."),
    IGNORE_COLUMN(Scope.APPLY, "DB.TABLE.COLUMN", "This source column needs no place on the target. Repeatable."),
    KEEP_COLUMNS(Scope.APPLY, "DB.TABLE:COLUMNS", "Replicate only these columns of the table. Repeatable."),
    MASK_COLUMN(Scope.APPLY, "DB.TABLE.COLUMN:MASK", "Replace its values: hash, null or 'constant'. Repeatable."),
    MASK_KEY_FILE(Scope.APPLY, "FILE", "Holds the secret key for the hashes of --mask-column."),
    EXPECT_TABLE(
            Scope.APPLY, "DB.TABLE", "Column and row rules may name this table before the source has it. Repeatable."),
    KEEP_ROWS(
            Scope.APPLY,
            "[CHANNEL:]DB.TABLE:CONDITION",
            "Replicate only the rows that meet the condition. Repeatable."),
    IGNORE_EVENTS(Scope.APPLY, "[CHANNEL:]DB.TABLE:KINDS", "Leave out a table's insert, update or delete. Repeatable."),
    REPLICA_EXEC_MODE(Scope.APPLY, "MODE", "STRICT (default) or IDEMPOTENT."),
    REPLICA_SKIP_ERRORS(Scope.APPLY, "LIST", "Error numbers to go on after, ddl_exist_errors, all or off."),
    HEARTBEAT_TABLE(
            Scope.APPLY, "DB.TABLE", "Keep the time up to which the target is complete in a pt-heartbeat table."),
    STANDBY(Scope.APPLY, Option.FLAG, "Wait until no other baton runs the channel, then take it over."),
    PRESERVE_GTIDS(Scope.APPLY, Option.FLAG, "Commit each transaction alone, under its source GTID."),
    MAX_TARGET_CONNECTIONS(Scope.APPLY, "N", "Use no more connections to the target for one channel. Default: 32."),
    WRITER(Scope.APPLY, "WRITER", "How rows reach the target: auto (default), rows or sql."),
    IN_DOUBT(Scope.COMMAND, "ANSWER", "Whether the change that a stop asked about is on the target: applied or retry."),
    SOURCE_DELAY(Scope.APPLY, "SECONDS", "Apply each transaction this long after its commit: 3600, 90m or 2h."),
    MAX_ROWS_PER_SECOND(Scope.APPLY, "RATE", "Apply no more row changes a second than this. Default: 0, no limit."),
    MAX_TRANSACTIONS_PER_SECOND(
            Scope.APPLY, "RATE", "Apply no more transactions a second than this. Default: 0, no limit."),
    LATENCY(Scope.APPLY, "TIME[-TIME]", "Each transaction takes at least this long: 5ms, or at random 2ms-10ms."),
    STALL(Scope.APPLY, "TIME/PERIOD", "Stand still again and again: 5s/30s is for 5 seconds in each 30."),
    BATCHING(Scope.APPLY, Option.FLAG, "OFF commits each transaction alone, as one SQL thread does. Default: ON."),
    UNTIL_GTIDS(
            Scope.APPLY, "WHICH:SET", "Stop before:SET, at its first transaction, or after:SET, once all are applied."),
    UNTIL_TIME(Scope.APPLY, "TIME", "Stop before what was committed at or after this time: 2027-01-02T14:30:00+01:00."),
    RELAY_LOG_PURGE(Scope.APPLY, Option.FLAG, "Delete relay files once they are applied. Default: ON.");

    /** The label of an option that is on when it has no value. */
    static final String FLAG = "ON|OFF";

    /** What an option governs, which decides where it may stand. */
    public enum Scope {
        /** One call, so never a file. */
        COMMAND,
        PROCESS,
        /** A channel's IO stage. */
        FETCH,
        /** A channel's SQL stage. */
        APPLY
    }

    private final Scope scope;
    private final String label;
    private final String description;
    private final @Nullable Kind filter;

    Option(Scope scope, String label, String description) {
        this(scope, label, description, null);
    }

    Option(Kind filter, String label, String description) {
        this(Scope.APPLY, "[CHANNEL:]" + label, description + " Repeatable.", filter);
    }

    Option(Scope scope, String label, String description, @Nullable Kind filter) {
        this.scope = scope;
        this.label = label;
        this.description = description;
        this.filter = filter;
    }

    /** Finds an option by any of its names, with dashes or underscores. */
    public static @Nullable Option named(String name) {
        String typed = "--" + name.toLowerCase(Locale.ROOT).replace('_', '-');
        for (Option option : values()) {
            if (option.spellings().contains(typed)) {
                return option;
            }
        }
        return null;
    }

    /** The name, then the one that MySQL used before 8.0.26. */
    List<String> spellings() {
        List<String> spellings = new ArrayList<>(List.of(toString()));
        if (toString().startsWith("--replica-")) {
            spellings.add(toString().replace("--replica-", "--slave-"));
        }
        return spellings;
    }

    public Scope scope() {
        return scope;
    }

    public String label() {
        return label;
    }

    public String description() {
        return description;
    }

    /** Whether it says how to log in to a channel's source or target. */
    public boolean isLogin() {
        // No pattern, since every start asks this of every option.
        return name().endsWith("_PASSWORD_FILE") || name().contains("_SSL_") || name().endsWith("_PUBLIC_KEY_PATH");
    }

    /** Whether its values add up. Of any other option, the last counts. */
    public boolean isRepeatable() {
        return description.contains("Repeatable");
    }

    public boolean isFlag() {
        return label.equals(FLAG);
    }

    public @Nullable Kind filter() {
        return filter;
    }

    @Override
    public String toString() {
        return "--" + name().toLowerCase(Locale.ROOT).replace('_', '-');
    }
}
