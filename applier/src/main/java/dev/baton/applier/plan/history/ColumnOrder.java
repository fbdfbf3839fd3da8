package dev.baton.applier.plan.history;

import dev.baton.applier.schema.MemberReader;
import dev.baton.applier.schema.TableDefinition;
import dev.baton.applier.schema.source.SourceTable;
import dev.baton.applier.schema.types.DataType;
import java.util.List;
import java.util.function.IntFunction;
import java.util.function.Predicate;
import java.util.function.ToIntFunction;
import java.util.stream.IntStream;

/** Compares what two definitions make of the same row. */
final class ColumnOrder {
    private ColumnOrder() {}

    /** Whether a row under the first definition has the same columns and values under the second. */
    static boolean meanTheSame(SourceTable earlier, SourceTable later) {
        return earlier.columns().size() == later.columns().size()
                && IntStream.range(0, earlier.columns().size())
                        .allMatch(i -> meanTheSame(
                                earlier.columns().get(i), later.columns().get(i)));
    }

    private static boolean meanTheSame(SourceTable.Column earlier, SourceTable.Column later) {
        DataType one = earlier.type();
        DataType other = later.type();
        return earlier.name().equalsIgnoreCase(later.name())
                && earlier.unsigned() == later.unsigned()
                && (one.wire().type().hasMembers()
                        || one.collation().charset().equals(other.collation().charset()))
                && one.members().size() <= other.members().size()
                && agree(one.members(), other.members());
    }

    /** Whether pairing by position would put no value into a column or member of another name than its own. */
    static boolean pairsByPosition(SourceTable source, TableDefinition target) {
        int shift = (target.hasGeneratedKey() ? 1 : 0) - (source.hasGeneratedKey() ? 1 : 0);
        return IntStream.range(0, source.columns().size()).allMatch(i -> {
                    int place = target.indexOf(source.columns().get(i).name());
                    return place < 0 || place == i + shift;
                })
                && hasSameOrder(source.columns(), target);
    }

    /** Whether the chosen columns that both definitions have are in the same order in both, as are their members. */
    static boolean keepsOrder(SourceTable earlier, SourceTable later, Predicate<SourceTable.Column> chosen) {
        return hasOrder(
                earlier.columns().stream().filter(chosen).toList(),
                later::indexOf,
                place -> later.columns().get(place).type().members());
    }

    /** Whether those of the columns that the target has are in the same order there, as are their members. */
    static boolean hasSameOrder(List<SourceTable.Column> columns, TableDefinition target) {
        return hasOrder(
                columns, target::indexOf, place -> target.columns().get(place).members());
    }

    private static boolean hasOrder(
            List<SourceTable.Column> columns, ToIntFunction<String> placeOf, IntFunction<List<String>> membersAt) {
        int last = -1;
        for (SourceTable.Column column : columns) {
            int place = placeOf.applyAsInt(column.name());
            if (place >= 0 && (place < last || !agree(column.type().members(), membersAt.apply(place)))) {
                return false;
            }
            last = Math.max(last, place);
        }
        return true;
    }

    private static boolean agree(List<String> one, List<String> other) {
        return IntStream.range(0, Math.min(one.size(), other.size()))
                .allMatch(i -> HiddenMembers.isPlaceholder(one.get(i))
                        || MemberReader.asShown(one.get(i)).equals(MemberReader.asShown(other.get(i))));
    }
}
