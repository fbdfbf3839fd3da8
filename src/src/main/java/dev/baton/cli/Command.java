package dev.baton.cli;

import dev.baton.channel.control.DynamicOption;
import dev.baton.config.Option;
import dev.baton.config.Option.Scope;
import java.util.Locale;
import java.util.stream.Stream;

/** The commands, and the options and operands that each takes. */
enum Command {
    RUN("Fetch from each source and apply to the target.", Syntax.ofRun().and(Option.CHANNEL)),
    FETCH("Fetch from each source into the relay log, and apply nothing.", Syntax.ofStage(Scope.FETCH)),
    APPLY(
            "Apply the relay log, or binlog files, to the target.",
            Syntax.ofStage(Scope.APPLY)
                    .and(Option.CHANNEL, Option.IN_DOUBT, Option.DRY_RUN, Option.JSON)
                    .operands("[FILE...]", "Binlog or relay files, plain or .gz, to apply in this order.")),
    STATUS(
            "Show each channel's state, positions, lag and last errors.",
            Syntax.ofChannels().andServer(Option.TARGET).and(Option.JSON, Option.WATCH)),
    PAUSE(
            "Hold a channel's stages still, also across restarts.",
            Syntax.ofChannels().andServer(Option.TARGET).and(Option.STAGE, Option.WAIT)),
    RESUME(
            "Go on after a pause, or after a stop whose cause is fixed.",
            Syntax.ofChannels().andServer(Option.TARGET).and(Option.STAGE, Option.IN_DOUBT, Option.WAIT)),
    SET(
            "Change a channel's delay, pace or stopping point. It beats the options until it is set to 'default'.",
            Syntax.ofChannels()
                    .andServer(Option.TARGET)
                    .and(Stream.of(DynamicOption.values())
                            .map(DynamicOption::option)
                            .toArray(Option[]::new))
                    .and(Option.CLEAR, Option.WAIT)),
    RELOAD(
            "Make baton run read its configuration again, and start, end or restart the channels that differ.",
            Syntax.of(Option.CONFIG, Option.RELAY_DIR, Option.WAIT)),
    SKIP(
            "Discard one transaction, and keep a copy of it.",
            Syntax.ofChannels()
                    .andServer(Option.TARGET)
                    .and(Option.CANCEL, Option.WAIT)
                    .operands("TRANSACTION", "Its GTID, or the FILE:POS at which it starts in the source's log.")),
    REPAIR(
            "Make tables equal to the source's again, and let a stopped channel go on.",
            Syntax.ofChannels()
                    .andServer(Option.TARGET)
                    .and(Option.WAIT, Option.DRY_RUN)
                    .operands(
                            "[DB.TABLE...]",
                            "Without any, those of the transaction at which the channel has stopped.")),
    WAIT(
            "Wait until the target has some transactions, or has caught up.",
            Syntax.ofChannels().andServer(Option.TARGET).and(Option.GTIDS, Option.CAUGHT_UP, Option.WAIT)),
    CUTOVER(
            "Once the sources are read-only, make the target ready for the application, and end the channels.",
            Syntax.ofRun()
                    .and(Option.DRY_RUN, Option.YES, Option.WAIT, Option.ALLOW_PRIVILEGED_WRITES)
                    .without(Option.HTTP, Option.MAX_LAG, Option.STANDBY)
                    .tolerating(Syntax.ofRun())),
    RESET(
            "Forget a channel's position and relay log, after asking. Replicated data stays, unless --delete-rows.",
            Syntax.ofChannels()
                    .andServer(Option.TARGET)
                    .and(
                            Option.YES,
                            Option.DELETE_ROWS,
                            Option.SOURCE_COLUMN,
                            Option.ROUTE,
                            Option.REPLICATE_REWRITE_DB)),
    CHECK(
            "Say whether the source's tables will replicate, and what to fix. Writes nothing.",
            Syntax.ofRules()
                    .andServer(Option.SOURCE)
                    .andServer(Option.TARGET)
                    .and(Option.CHANNEL)
                    .and(Option.SCAN, Option.SOURCE_TYPE, Option.TARGET_TYPE, Option.ALLOW_LOSS, Option.START)
                    .and(Option.SERVER_ID, Option.WRITER, Option.PRESERVE_GTIDS, Option.REPLICA_NET_TIMEOUT)
                    .tolerating(Syntax.ofRun())),
    VERIFY(
            "Compare the target with the sources, under the options of run.",
            Syntax.ofRules()
                    .andServer(Option.SOURCE)
                    .andServer(Option.TARGET)
                    .and(Option.RELAY_DIR, Option.CHANNEL, Option.RESUME_FILE)
                    .and(Option.WAIT, Option.REPAIR_SQL, Option.ALLOW_LOSS, Option.REPLICA_NET_TIMEOUT)
                    .tolerating(Syntax.ofRun())),
    EXPLAIN(
            "Say how a pair of types replicates, or which filter rule decides. Needs no server.",
            Syntax.ofRules()
                    .and(Option.CHANNEL, Option.VALUE, Option.BINLOG_ROW_METADATA)
                    .and(Option.STATEMENT, Option.DEFAULT_DB, Option.LOWER_CASE_TABLE_NAMES)
                    .tolerating(Syntax.ofRun())
                    .operands(
                            "type SOURCE TARGET | filter DB.TABLE...",
                            "Two types as in CREATE TABLE, such as 'INT UNSIGNED' or 'pre-5.6 DATETIME'; or tables.")),
    INSPECT(
            "List the events and rows of a log, and sum them up.",
            Syntax.ofChannels()
                    .and(Option.JSON, Option.SUMMARY, Option.ROWS, Option.TOP)
                    .operands(
                            "[FILE...]",
                            "Logs, plain or .gz; relay folders; text with BINLOG blocks. None or - is stdin.")),
    LAB(
            "Run a load against replica settings, and plot how far behind each falls.",
            Syntax.of(Option.OUT, Option.JSON, Option.PRINT, Option.DRY_RUN, Option.WRITE_TO_SERVERS)
                    .andServer(Option.SOURCE)
                    .andServer(Option.TARGET)
                    .operands("SCENARIO", "A scenario file, or the name of an example. Without one, it lists them.")),
    DEMO("Replicate between two throwaway MySQL servers, and compare them.", Syntax.of()),
    COMPLETION(
            "Print the script that lets a shell complete baton's commands and options.",
            Syntax.of().operands("SHELL", "bash, zsh or fish."));

    private final String description;

    @SuppressWarnings("ImmutableEnumChecker") // Syntax copies its sets.
    private final Syntax syntax;

    Command(String description, Syntax syntax) {
        this.description = description;
        this.syntax = syntax;
    }

    String description() {
        return description;
    }

    Syntax syntax() {
        return syntax;
    }

    boolean takes(Option option) {
        return syntax.options().contains(option) || syntax.tolerated().contains(option);
    }

    /** Whether the option has an effect. */
    boolean heeds(Option option) {
        return syntax.options().contains(option);
    }

    @Override
    public String toString() {
        return name().toLowerCase(Locale.ROOT);
    }
}
