package dev.baton.cli.command;

import dev.baton.applier.plan.options.ApplierOptions;
import dev.baton.applier.plan.rows.TablePlanning;
import dev.baton.applier.plan.rules.TableFilter;
import dev.baton.applier.plan.types.TypeConversion;
import dev.baton.applier.support.Printable;
import dev.baton.channel.setup.Channels;
import dev.baton.channel.setup.StageOptions;
import dev.baton.config.Option;
import dev.baton.config.Settings;
import dev.baton.config.UsageException;
import dev.baton.config.Values;
import dev.baton.copy.scan.RowMetadata;
import dev.baton.text.ExitStatus;
import dev.baton.text.JsonReport;
import dev.baton.tools.explain.FilterExplanation;
import dev.baton.tools.explain.TypeExplanation;
import dev.baton.tools.types.Declaration;
import java.io.IOException;
import java.io.PrintWriter;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;

/** The explain command. */
public record ExplainCommand(Settings settings, PrintWriter out) {
    private static final String FORMS = """
            Write one of:
              baton explain type SOURCE_TYPE TARGET_TYPE [--value=VALUE]   with quotes around a type of several words
              baton explain filter DB.TABLE... [FILTER OPTION...]
              baton explain filter --statement=SQL [--default-db=DB] [FILTER OPTION...]""";

    public int run(List<String> operands) throws IOException {
        String subject = operands.isEmpty() ? "" : operands.get(0);
        String channel = Channels.chosenOrDefault(settings);
        try {
            if (subject.equals("type") && operands.size() == 3) {
                type(operands.get(1), operands.get(2), channel);
            } else if (subject.equals("filter")
                    && (operands.size() > 1 || settings.isOnCommandLine(Option.STATEMENT))) {
                filter(operands.subList(1, operands.size()), channel);
            } else {
                throw new UsageException(FORMS);
            }
        } catch (IllegalArgumentException e) {
            throw new UsageException(Printable.of(String.valueOf(e.getMessage())));
        }
        return ExitStatus.DONE;
    }

    private void type(String from, String to, String channel) throws IOException {
        boolean chosen = settings.lastSetting(Option.REPLICA_TYPE_CONVERSIONS, channel) != null;
        Set<TypeConversion> flags =
                chosen ? new StageOptions(settings).applierOptions(channel).conversions() : null;
        RowMetadata metadata = settings.choice(Option.BINLOG_ROW_METADATA, channel, RowMetadata.values())
                .orElse(RowMetadata.FULL);
        List<String> values = settings.all(Option.VALUE, channel, text -> text);
        if (values.size() > 1) {
            throw new UsageException("Give --value once.");
        }
        TypeExplanation explanation = TypeExplanation.of(
                Declaration.parse(from),
                Declaration.parse(to),
                values.isEmpty() ? null : values.get(0),
                flags,
                metadata);
        if (settings.isOn(Option.JSON)) {
            JsonReport.print(out, explanation);
        } else {
            explanation.print(out);
        }
    }

    private void filter(List<String> tables, String channel) throws IOException {
        ApplierOptions options = new StageOptions(settings).applierOptions(channel);
        boolean ignoreCase = settings.last(
                        Option.LOWER_CASE_TABLE_NAMES, channel, text -> text.equals("2") || Values.flag(text))
                .orElse(false);
        TableFilter filter = TablePlanning.filterOf(options, ignoreCase);
        List<FilterExplanation> explanations = new ArrayList<>();
        for (String table : tables) {
            explanations.add(FilterExplanation.ofTable(filter, Values.tableName(table)));
        }
        String database =
                settings.last(Option.DEFAULT_DB, channel, text -> text).orElse("");
        for (String sql : settings.all(Option.STATEMENT, channel, String::strip)) {
            if (sql.matches("(?is)DROP\\s+TRIGGER\\b.*")) {
                throw new UsageException("DROP TRIGGER follows the trigger's table, so ask about that table.");
            }
            explanations.add(FilterExplanation.ofStatement(filter, options.semantics(), database, sql));
        }
        if (settings.isOn(Option.JSON)) {
            JsonReport.print(out, explanations);
        } else {
            explanations.forEach(explanation -> explanation.print(out));
        }
    }
}
