package dev.baton.filters;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIllegalArgumentException;

import dev.baton.filters.FilterRules.Kind;
import java.util.ArrayList;
import java.util.EnumMap;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class FilterTest {
    private static final TableName ORDERS = new TableName("shop", "orders");

    @ParameterizedTest
    @CsvSource(textBlock = """
            DO_DB=shop IGNORE_DB=shop,                           true,  do-db=shop
            DO_DB=crm DO_TABLE=shop.orders,                      false, no --replicate-do-db
            IGNORE_DB=shop DO_TABLE=shop.orders,                 false, ignore-db=shop
            IGNORE_TABLE=shop.orders DO_TABLE=shop.orders,       true,  do-table=shop.orders
            WILD_DO_TABLE=shop.% IGNORE_TABLE=shop.orders,       false, ignore-table=shop.orders
            WILD_IGNORE_TABLE=%.orders WILD_DO_TABLE=s%.%,       true,  wild-do-table=s%.%
            DO_TABLE=shop.items,                                 false, no --replicate-do-table
            IGNORE_TABLE=shop.Orders,                            true,  no rule
            REWRITE_DB=shop->a REWRITE_DB=a->b DO_DB=a,          true,  do-db=a
            REWRITE_DB=shop->a REWRITE_DB=shop->b IGNORE_DB=a,   false, ignore-db=a
            """)
    void takesTheStepsInOrderAndNamesTheRule(String rules, boolean applies, String reason) {
        Filter filter = filter(rules, false);
        Verdict verdict = filter.decide(filter.rewrite(ORDERS));
        assertThat(verdict.applies()).isEqualTo(applies);
        assertThat(verdict.reason()).contains(reason);
    }

    @ParameterizedTest
    @CsvSource(textBlock = """
            DO_TABLE=shop.orders,                          true
            DO_TABLE=crm.orders,                           false
            WILD_DO_TABLE=%.orders,                        true
            WILD_DO_TABLE=%live.%,                         false
            WILD_IGNORE_TABLE=shop.o%,                     true
            WILD_IGNORE_TABLE=sh%.%,                       false
            WILD_IGNORE_TABLE=shop.% DO_TABLE=shop.orders, true
            IGNORE_TABLE=shop.orders,                      true
            IGNORE_DB=shop,                                false
            """)
    void knowsWhetherAnyTableOfADatabasePasses(String rules, boolean any) {
        assertThat(filter(rules, false).decideAnyTableOf("shop").applies()).isEqualTo(any);
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', quoteCharacter = '"', textBlock = """
            DO_DB=crm                | add --replicate-do-db='shop'
            DO_TABLE=shop.items      | add --replicate-do-table='shop.orders'
            WILD_IGNORE_TABLE=%.o%   | remove or narrow --replicate-wild-ignore-table=%.o%
            DO_TABLE=shop.orders     | remove or narrow --replicate-do-table=shop.orders
            WILD_DO_TABLE=shop.%     | add --replicate-ignore-table='shop.orders'
            """)
    void advisesHowToReverseAVerdict(String rules, String advice) {
        assertThat(filter(rules, false).adviceToReverse(ORDERS)).isEqualTo(advice);
    }

    @Test
    void foldsNamesAndRulesForATargetThatIgnoresCase() {
        Filter filter = filter("REWRITE_DB=Shop->LIVE DO_TABLE=Live.ORDERS", true);
        TableName rewritten = filter.rewrite(new TableName("SHOP", "Orders"));
        assertThat(rewritten).isEqualTo(new TableName("live", "orders"));
        assertThat(filter.decide(rewritten).applies()).isTrue();
    }

    @Test
    void aChannelsOwnRulesReplaceTheGlobalOnesKindByKind() {
        Map<Kind, List<String>> typed =
                Map.of(Kind.DO_DB, List.of("all", "east:a:b", ":plain"), Kind.IGNORE_TABLE, List.of("x.y"));
        assertThat(FilterRules.forChannel("east", typed).values())
                .isEqualTo(Map.of(Kind.DO_DB, List.of("a:b"), Kind.IGNORE_TABLE, List.of("x.y")));
        assertThat(FilterRules.forChannel("default", typed).of(Kind.DO_DB)).containsExactly("plain");
        assertThat(FilterRules.forChannel("west", typed).of(Kind.DO_DB)).containsExactly("all");
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            DO_DB         | a,b      | once for each
            IGNORE_DB     | east:    | names no database
            DO_TABLE      | orders   | 3067
            WILD_DO_TABLE | a.b:%    | 3067
            REWRITE_DB    | a-       | FROM->TO
            REWRITE_DB    | a->      | FROM->TO
            REWRITE_DB    | a->b->c  | FROM->TO
            """)
    void refusesMalformedValues(Kind kind, String value, String hint) {
        assertThatIllegalArgumentException()
                .isThrownBy(() -> kind.validate(value))
                .withMessageContainingAll(kind.option(), hint);
    }

    private static Filter filter(String rules, boolean ignoreCase) {
        Map<Kind, List<String>> values = new EnumMap<>(Kind.class);
        for (String rule : rules.split(" ", -1)) {
            String[] sides = rule.split("=", 2);
            Kind kind = Kind.valueOf(sides[0]);
            kind.validate(sides[1]);
            values.computeIfAbsent(kind, k -> new ArrayList<>()).add(sides[1]);
        }
        return new Filter(new FilterRules(values), ignoreCase);
    }
}
