package dev.baton.applier.copy;

import static org.assertj.core.api.Assertions.assertThat;

import dev.baton.filters.Filter;
import dev.baton.filters.FilterRules;
import dev.baton.filters.TableName;
import java.util.ArrayList;
import java.util.EnumMap;
import java.util.List;
import java.util.Map;
import java.util.Random;
import org.junit.jupiter.api.Test;

class RuleHistoryTest {
    private static final List<String> DATABASES = List.of("a", "b c", "é=");
    private static final List<String> TABLES = List.of("t", "u");

    @Test
    void rulesThatCountAsNarrowerLetNothingNewThrough() {
        Random random = new Random(1);
        int narrower = 0;
        for (int round = 0; round < 20_000; round++) {
            FilterRules earlier = rules(random);
            FilterRules now = rules(random);
            RuleHistory history = new RuleHistory(List.of(earlier));
            assertThat(RuleHistory.parse(history.plus(now).encode())).isEqualTo(history.plus(now));
            if (history.covers(now)) {
                narrower++;
                assertThat(passed(earlier)).as("%s after %s", now, earlier).containsAll(passed(now));
            }
        }
        assertThat(narrower).isGreaterThan(100);
    }

    private static List<TableName> passed(FilterRules rules) {
        Filter filter = new Filter(rules, false);
        return DATABASES.stream()
                .flatMap(database -> TABLES.stream().map(table -> new TableName(database, table)))
                .filter(table -> filter.decide(table).applies())
                .toList();
    }

    private static FilterRules rules(Random random) {
        Map<FilterRules.Kind, List<String>> values = new EnumMap<>(FilterRules.Kind.class);
        for (int left = random.nextInt(4); left > 0; left--) {
            FilterRules.Kind kind = FilterRules.Kind.values()[random.nextInt(6)];
            String database = DATABASES.get(random.nextInt(DATABASES.size()));
            String table = kind.name().startsWith("WILD") ? "%" : TABLES.get(random.nextInt(TABLES.size()));
            values.computeIfAbsent(kind, unused -> new ArrayList<>())
                    .add(kind.name().endsWith("DB") ? database : database + "." + table);
        }
        return new FilterRules(values);
    }
}
