package dev.baton.applier.binlog;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.util.Collections;
import java.util.HashSet;
import java.util.LinkedHashSet;
import java.util.Locale;
import java.util.Random;
import java.util.Set;
import java.util.UUID;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class GtidSetTest {
    private static final UUID FIRST = UUID.fromString("3e11fa47-71ca-11e1-9e33-c80aa9429562");
    private static final UUID SECOND = UUID.fromString("f0000000-0000-0000-0000-000000000001");

    @Test
    void readsTextAsServersPrintItAndPeoplePasteIt() {
        GtidSet set = GtidSet.parse(SECOND + ":7,\n " + FIRST.toString().toUpperCase(Locale.ROOT) + ":1-3:4:9:Tag:2");

        assertThat(set).hasToString(FIRST + ":1-4:9:tag:2," + SECOND + ":7");
        assertThat(set.lastNumberOf(FIRST)).isEqualTo(9);
        assertThat(set.withoutTags()).hasToString(FIRST + ":1-4:9," + SECOND + ":7");
    }

    @ParameterizedTest
    @ValueSource(strings = {"", ":0", ":5-3", ":1:", ":a-b:1", ":tag", ":9999999999999999999"})
    void refusesWhatIsNoRange(String suffix) {
        assertThatThrownBy(() -> GtidSet.parse(FIRST + suffix)).isInstanceOf(IllegalArgumentException.class);
    }

    @Test
    void behavesAsAPlainSetInEveryForm() {
        for (int seed = 0; seed < 500; seed++) {
            Random random = new Random(seed);
            Set<Gtid> one = someGtids(random);
            Set<Gtid> other = someGtids(random);
            Set<Gtid> rest = new HashSet<>(one);
            rest.removeAll(other);
            Set<Gtid> both = new HashSet<>(one);
            both.addAll(other);
            GtidSet set = of(one);
            byte[] binary = set.encode();

            assertThat(set.minus(of(other))).isEqualTo(of(rest));
            assertThat(set.union(of(other))).isEqualTo(of(both));
            assertThat(set.containsAll(of(other))).isEqualTo(one.containsAll(other));
            assertThat(set.overlaps(of(other))).isEqualTo(!Collections.disjoint(one, other));
            assertThat(both).allMatch(gtid -> set.contains(gtid) == one.contains(gtid));
            assertThat(GtidSet.parse(set.toString())).isEqualTo(set);
            assertThat(GtidSet.decode(new ByteReader(binary, 0, binary.length))).isEqualTo(set);
        }
    }

    private static Set<Gtid> someGtids(Random random) {
        Set<Gtid> gtids = new LinkedHashSet<>();
        for (int count = random.nextInt(30); count > 0; count--) {
            gtids.add(new Gtid(
                    random.nextBoolean() ? FIRST : SECOND, random.nextInt(9) == 0 ? "t" : "", 1 + random.nextInt(12)));
        }
        return gtids;
    }

    private static GtidSet of(Set<Gtid> gtids) {
        GtidSet.Builder set = GtidSet.EMPTY.toBuilder();
        gtids.forEach(set::add);
        return set.build();
    }
}
