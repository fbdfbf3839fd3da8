package dev.baton.applier.plan.types;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import com.code_intelligence.jazzer.junit.FuzzTest;
import dev.baton.applier.binlog.ByteReader;
import dev.baton.applier.binlog.SourceColumn;
import dev.baton.applier.binlog.ValueChecks;
import dev.baton.applier.error.StopException;
import dev.baton.applier.schema.ColumnDefinition;
import dev.baton.applier.schema.types.BuiltInCharsets;
import java.util.EnumSet;
import java.util.HexFormat;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.params.provider.MethodSource;

/** A value that the decoder accepts is converted to one that it would accept for the target's column. */
class ConversionsFuzzTest {
    private static final List<ConversionRules> RULES = Stream.of(Semantics.values())
            .map(semantics ->
                    new ConversionRules(semantics, EnumSet.allOf(TypeConversion.class), BuiltInCharsets.INSTANCE))
            .toList();

    static Stream<byte[]> seeds() {
        // 838:59:59.9 into a TIME(0), which has no next second.
        byte[] lastTime = HexFormat.of().parseHex("1001000010000000b46efb5a");
        return Stream.concat(FuzzedColumns.seeds(2), Stream.of(lastTime));
    }

    @MethodSource("seeds")
    @FuzzTest
    void value(byte[] input) {
        if (input.length < 2 * FuzzedColumns.LENGTH) {
            return;
        }
        ByteReader in = new ByteReader(input, 0, input.length);
        ColumnDefinition from = FuzzedColumns.column(in);
        ColumnDefinition to = FuzzedColumns.column(in);
        byte[] value = FuzzedColumns.value(from.wire(), in);
        if (value != null) {
            List<byte[]> members = List.of("b".getBytes(UTF_8), new byte[] {(byte) 0xE9}, value);
            SourceColumn named = new SourceColumn(
                    from.wire(), true, from.unsigned(), from.collation().id(), "c", members, 1, from.precision());
            for (SourceColumn source : List.of(Columns.bare(from.wire()), Columns.logged(from), named)) {
                RULES.forEach(rules -> convert(rules, source, to, value));
            }
        }
    }

    private static void convert(ConversionRules rules, SourceColumn source, ColumnDefinition to, byte[] value) {
        if (rules.plan(source, to) instanceof ColumnPlan.Refused) {
            return;
        }
        byte[] converted;
        try {
            converted = Columns.convert(rules, source, to, value).bytes();
        } catch (StopException e) {
            assertThat(e).hasMessageContaining("pass MySQL's check");
            return;
        }
        try {
            ValueChecks.check(to.wire(), converted, 0, converted.length);
        } catch (StopException e) {
            throw new AssertionError(source.wire() + " to " + to.wire(), e);
        }
    }
}
