package dev.baton.applier.plan.rules;

import static org.assertj.core.api.Assertions.assertThat;

import com.code_intelligence.jazzer.junit.FuzzTest;
import com.code_intelligence.jazzer.mutation.annotation.NotNull;
import dev.baton.filters.Filter;
import dev.baton.filters.FilterRules;
import dev.baton.filters.Route;
import dev.baton.filters.TableName;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/** A rule is refused in words of our own as it is read, or it can judge any name. */
class RulesFuzzTest {
    @CsvSource({
        "shop, shop, t",
        "c:shop%.t\\_1, shop1, t_1",
        "a -> b, a, É",
        "s_%.%->shop.%, s_1, t",
        "shop.%.origin, shop, t",
        ":İ.%, İ, t"
    })
    @FuzzTest
    void filter(@NotNull String rule, @NotNull String database, @NotNull String table) {
        TableName name = new TableName(database, table);
        for (FilterRules.Kind kind : FilterRules.Kind.values()) {
            if (!isAccepted(() -> kind.validate(rule))) {
                continue;
            }
            for (boolean ignoreCase : List.of(false, true)) {
                Filter filter = new Filter(FilterRules.forChannel("c", Map.of(kind, List.of(rule))), ignoreCase);
                assertThat(List.of(
                                filter.decide(filter.rewrite(name)),
                                filter.decide(database, List.of(name)),
                                filter.decideDatabaseStatement(database),
                                filter.decideAnyTableOf(database)))
                        .noneMatch(verdict -> verdict.reason().isEmpty());
                filter.adviceToReverse(name);
                filter.routing().destinationOf(name);
                filter.routing().routedDatabasesOf(database);
                filter.routing().addsSourceColumn(name);
                filter.routing().routes().forEach(Route::merges);
            }
        }
    }

    @ValueSource(
            strings = {
                "c:shop.o%: a = 1 AND NOT (`b``` IN ('x\\n', \"y\", -.5) OR c BETWEEN 1 AND 2.5)",
                "shop.t:insert, delete",
                "d.t:a IS NOT NULL OR b NOT LIKE 'x\\%_' AND c >= '2024-02-29 01:02:03.5' AND d != TRUE"
            })
    @FuzzTest
    void rowRule(@NotNull String text) {
        isAccepted(() -> RowRules.Keep.parse(text));
        isAccepted(() -> RowRules.Ignore.parse(text));
    }

    private static boolean isAccepted(Runnable reading) {
        try {
            reading.run();
            return true;
        } catch (IllegalArgumentException e) {
            assertThat(e)
                    .isExactlyInstanceOf(IllegalArgumentException.class)
                    .message()
                    .isNotEmpty();
            return false;
        }
    }
}
