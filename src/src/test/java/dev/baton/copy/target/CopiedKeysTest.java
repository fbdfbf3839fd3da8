package dev.baton.copy.target;

import static org.assertj.core.api.Assertions.assertThat;

import dev.baton.applier.binlog.ColumnType;
import dev.baton.applier.binlog.GtidSet;
import dev.baton.applier.binlog.Position;
import dev.baton.applier.binlog.WireType;
import dev.baton.applier.schema.Collation;
import dev.baton.applier.schema.ColumnDefinition;
import dev.baton.applier.schema.ForeignKeyVisibility;
import dev.baton.applier.schema.TableDefinition;
import dev.baton.applier.schema.UniqueKey;
import dev.baton.applier.schema.types.DataType;
import dev.baton.copy.scan.KeyRange;
import dev.baton.copy.scan.SourcePosition;
import dev.baton.filters.TableName;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.function.IntUnaryOperator;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class CopiedKeysTest {
    private static final TableName NAME = new TableName("app", "t");
    private static final SourcePosition MARK = new SourcePosition(new Position(GtidSet.EMPTY, "binlog.000001", 4));

    @ParameterizedTest
    @CsvSource({"false, false", "true, false", "false, true", "true, true"})
    void aKeyIsCopiedExactlyIfAFinishedChunkCoversIt(boolean unsigned, boolean descends) throws SQLException {
        int lowest = unsigned ? 0 : Byte.MIN_VALUE;
        IntUnaryOperator keyAt = rank -> lowest + (descends ? 255 - rank : rank);
        for (int seed = 0; seed < 300; seed++) {
            Random random = new Random(seed);
            List<TableCopy.Chunk> finished = new ArrayList<>();
            BitSet covered = new BitSet();
            for (int from = 0, number = 0; from < 256; number++) {
                int to = Math.min(256, from + 1 + random.nextInt(120));
                if (random.nextBoolean()) {
                    finished.add(new TableCopy.Chunk(
                            number,
                            new KeyRange(bound(from, keyAt, descends), bound(to, keyAt, descends)),
                            "",
                            0,
                            MARK));
                    covered.set(from, to);
                }
                from = to;
            }
            TableCopy copy = new TableCopy(NAME, TableCopy.State.COPYING, "", finished);
            CopiedKeys keys = new CopiedKeys(table(unsigned), copy, (collation, left, right) -> {
                throw new AssertionError("A number needs no collation");
            });
            assertThat(copy.isComplete()).as("seed %d", seed).isEqualTo(covered.cardinality() == 256);
            for (int rank = 0; rank < 256; rank++) {
                assertThat(keys.contains(List.of(new byte[] {(byte) keyAt.applyAsInt(rank)})))
                        .as("seed %d, key %d", seed, keyAt.applyAsInt(rank))
                        .isEqualTo(covered.get(rank));
            }
        }
    }

    private static List<String> bound(int rank, IntUnaryOperator keyAt, boolean descends) {
        return rank % 256 == 0 ? List.of() : List.of(keyAt.applyAsInt(rank) + (descends ? " DESC" : ""));
    }

    private static TableDefinition table(boolean unsigned) {
        ColumnDefinition id = new DataType(
                        "tinyint", new WireType(ColumnType.TINYINT, 0), Collation.BINARY, 0, null, List.of())
                .column("id", unsigned, false, null, ColumnDefinition.Filling.NOTHING);
        UniqueKey key = new UniqueKey("PRIMARY", List.of(0), Map.of(), false, true);
        return new TableDefinition(
                NAME,
                true,
                List.of(id),
                List.of(key),
                List.of(),
                false,
                false,
                false,
                "",
                ForeignKeyVisibility.ALL_KNOWN);
    }
}
