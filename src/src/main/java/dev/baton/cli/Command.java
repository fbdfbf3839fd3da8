package dev.baton.cli;

import dev.baton.options.Option;
import dev.baton.options.Option.Scope;
import dev.baton.setup.KnobOptions;
import java.util.Locale;

/** The commands, and the options and operands that each takes. */
enum Command {
    RUN("Fetch from each source and apply to the target.", Takes.ofRun()),
    FETCH("Fetch from each source into the relay log, and apply nothing.", Takes.ofStage(Scope.FETCH)),
    APPLY(
            "Apply the relay log, or binlog files, to the target.",
            Takes.ofStage(Scope.APPLY)
                    .and(Option.DRY_RUN, Option.JSON)
                    .and(Option.CHANNEL, Option.IN_DOUBT)
                    .operands("[FILE...]", "Binlog or relay files, plain or .gz, to apply in this order.")),
    STATUS(
            "Show each channel's state, positions, lag and last errors.",
            Takes.ofChannels().and(Option.JSON, Option.WATCH)),
    PAUSE(
            "Hold a channel's stages still, also across restarts.",
            Takes.ofChannels().and(Option.STAGE, Option.WAIT)),
    RESUME(
            "Go on after a pause, or after a stop whose cause is fixed.",
            Takes.ofChannels().and(Option.STAGE, Option.IN_DOUBT, Option.WAIT)),
    SET(
            "Change a channel's delay, pace or stopping point. It beats the options until it is set to 'default'.",
            Takes.ofChannels().and(KnobOptions.all()).and(Option.CLEAR, Option.WAIT)),
    SKIP(
            "Discard one transaction, and keep a copy of it.",
            Takes.ofChannels()
                    .and(Option.CANCEL)
                    .operands("TRANSACTION", "Its GTID, or the FILE:POS at which it starts in the source's log.")),
    RESET(
            "Forget a channel's position and relay log, after asking. Replicated data stays.",
            Takes.ofChannels().andTarget().and(Option.YES)),
    VERIFY(
            "Compare the target with the sources, under the options of run.",
            Takes.ofRun().and(Option.JSON, Option.WAIT, Option.REPAIR_SQL)),
    LAB(
            "Run a load against replica settings, and plot how far behind each falls.",
            Takes.of(Option.OUT, Option.JSON, Option.PRINT, Option.DRY_RUN, Option.WRITE_TO_SERVERS)
                    .andSource()
                    .andTarget()
                    .operands("SCENARIO", "A scenario file, or the name of an example. Without one, it lists them.")),
    COMPLETION(
            "Print the script that lets a shell complete baton's commands and options.",
            Takes.of().operands("SHELL", "bash, zsh or fish.")),
    CHECK(
            "Say whether the source's tables will replicate, and what to fix. Writes nothing.",
            Takes.ofRun().and(Option.JSON, Option.SCAN, Option.SOURCE_TYPE, Option.TARGET_TYPE)),
    EXPLAIN(
            "Say how a pair of types replicates, or which filter rule decides. Needs no server.",
            Takes.of(Option.CONFIG, Option.CHANNEL, Option.JSON, Option.VALUE, Option.BINLOG_ROW_METADATA)
                    .and(Option.STATEMENT, Option.DEFAULT_DB, Option.LOWER_CASE_TABLE_NAMES)
                    .and(Scope.APPLY)
                    .operands(
                            "type SOURCE TARGET | filter DB.TABLE...",
                            "Two types as in CREATE TABLE, such as 'INT UNSIGNED' or 'pre-5.6 DATETIME'; or tables.")),
    INSPECT(
            "List the events and rows of a log, and sum them up.",
            Takes.of(Option.CONFIG, Option.RELAY_DIR, Option.CHANNEL, Option.JSON)
                    .and(Option.SUMMARY, Option.ROWS, Option.TOP)
                    .operands(
                            "[FILE...]",
                            "Logs, plain or .gz; relay folders; text with BINLOG blocks. None or - is stdin.")),
    DEMO("Replicate between two throwaway MySQL servers, and compare them.", Takes.of());

    private final String description;

    @SuppressWarnings("ImmutableEnumChecker") // Takes copies its set.
    private final Takes takes;

    Command(String description, Takes takes) {
        this.description = description;
        this.takes = takes;
    }

    String description() {
        return description;
    }

    Takes takes() {
        return takes;
    }

    boolean takes(Option option) {
        return takes.options().contains(option);
    }

    @Override
    public String toString() {
        return name().toLowerCase(Locale.ROOT);
    }
}
