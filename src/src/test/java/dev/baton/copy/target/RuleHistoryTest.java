package dev.baton.copy.target;

import static org.assertj.core.api.Assertions.assertThat;

import dev.baton.applier.plan.rules.ColumnRules;
import dev.baton.applier.plan.rules.RowRules;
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
            RuleHistory history = RuleHistory.NONE.plus(only(earlier));
            assertThat(RuleHistory.parse(history.plus(only(now)).encode())).isEqualTo(history.plus(only(now)));
            if (history.covers(only(now))) {
                narrower++;
                assertThat(passed(earlier)).as("%s after %s", now, earlier).containsAll(passed(now));
            }
        }
        assertThat(narrower).isGreaterThan(100);
    }

    @Test
    void rulesOnRowsAndColumnsComeBackAsTheyWere() {
        RowRules rows = new RowRules(
                List.of(RowRules.Keep.parse(
                        "eu:a.t: s IN ('x y', 'é=') AND NOT (n BETWEEN 1 AND 2.5 OR s LIKE 'a%'\nOR s IS NULL)")),
                List.of(RowRules.Ignore.parse("a.%:delete,update")));
        ColumnRules columns = new ColumnRules(
                List.of("a.t.c d"),
                List.of(ColumnRules.Keep.parse("a.u:id, `x,y`")),
                List.of(ColumnRules.Mask.parse("a.t.e:'é= ''x'")),
                null);
        RuleHistory history = RuleHistory.NONE.plus(new CopyRules(FilterRules.NONE, rows, columns));
        assertThat(RuleHistory.parse(history.encode())).isEqualTo(history);
    }

    private static CopyRules only(FilterRules filters) {
        return new CopyRules(filters, RowRules.NONE, ColumnRules.NONE);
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
