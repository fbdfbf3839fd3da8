package dev.baton.applier.plan.rows;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;

import dev.baton.applier.binlog.ByteSink;
import dev.baton.applier.binlog.ColumnType;
import dev.baton.applier.binlog.SourceColumn;
import dev.baton.applier.binlog.WireType;
import dev.baton.applier.error.StopException;
import dev.baton.applier.plan.types.ColumnPlan;
import dev.baton.applier.plan.types.ConversionRules;
import dev.baton.applier.schema.Collation;
import dev.baton.applier.schema.ColumnDefinition;
import dev.baton.applier.schema.TableDefinition;
import dev.baton.applier.schema.types.Charsets;
import dev.baton.filters.Routing;
import dev.baton.filters.TableName;

/**
 * The {@code --source-column} of a table plan.
 *
 * @param column its index in the target's table
 * @param origin what every row of this shard holds there
 */
public record SourceValue(int column, String origin) {

    /** For a source whose table has a column of that name itself. */
    public static StopException clash(TableName source, String column) {
        return new StopException(
                "The source's " + source + " has a column " + column
                        + " of its own, which --source-column would overwrite.",
                "Choose another name for --source-column.");
    }

    /** The value as a row image holds it. */
    byte[] encode(TableDefinition table, Charsets charsets) {
        ColumnDefinition to = table.columns().get(column);
        ByteSink out = new ByteSink();
        boolean stored = switch (to.wire().type()) {
            case CHAR, VARCHAR, BLOB -> convert(to, charsets, out);
            case ENUM -> {
                out.littleEndian(to.members().indexOf(origin) + 1L, to.wire().size());
                yield to.members().contains(origin);
            }
            default -> false;
        };
        if (!stored || to.isGenerated()) {
            throw new StopException(
                    "The source column " + to.name() + " of " + table.name() + " is " + to.sqlType()
                            + ", which cannot take the origin '" + origin + "'.",
                    "Make it a plain VARCHAR of at least " + origin.length() + " characters.");
        }
        return out.toArray();
    }

    private boolean convert(ColumnDefinition to, Charsets charsets, ByteSink out) {
        byte[] text = origin.getBytes(UTF_8);
        // A length that no utf8mb4 column has, so that the two never count as equal.
        WireType wire = new WireType(ColumnType.VARCHAR, 4 * Routing.LONGEST_ORIGIN + 1);
        SourceColumn from = new SourceColumn(wire, false, null, Collation.UTF8MB4_BIN, null, null, null, 0);
        return ConversionRules.exact(charsets).plan(from, to) instanceof ColumnPlan.Accepted accepted
                && requireNonNull(accepted.converter()).convert(text, 0, text.length, out);
    }
}
