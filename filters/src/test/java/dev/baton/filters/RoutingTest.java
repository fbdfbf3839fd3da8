package dev.baton.filters;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Random;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class RoutingTest {
    private static Routing routing(String channel, String... routes) {
        return new Filter(FilterRules.forChannel(channel, Map.of(FilterRules.Kind.ROUTE, List.of(routes))), false)
                .routing();
    }

    @Test
    void aChannelsOwnRoutesComeBeforeTheSharedOnes() {
        String[] routes = {"s%.%->all.%", "eu:s%.t->eu.u"};

        assertThat(routing("eu", routes).destinationOf(new TableName("s1", "t")))
                .hasToString("eu.u");
        assertThat(routing("eu", routes).destinationOf(new TableName("s1", "v")))
                .hasToString("all.v");
        assertThat(routing("us", routes).destinationOf(new TableName("s1", "t")))
                .hasToString("all.t");
    }

    @ParameterizedTest
    @CsvSource({"s%.t->m.t, true", "s.t%->m.t, true", "s.%->m.%, false", "%.t->%.u, false", "s\\%.t_1->m.t, false"})
    void aRouteMergesIfItsPatternLeavesOpenWhatItsResultDoesNot(String route, boolean merges) {
        assertThat(routing("c", route).routes().get(0).merges()).isEqualTo(merges);
    }

    @ParameterizedTest
    @ValueSource(
            strings = {"s.t-", "s->m", "s.t->m", "s.t->m.t%", "s.t->m.t->n.t", "`s`.t->m.t", "s.->m.t", "a.t,b.t->m.t"})
    void aMalformedRouteIsRefused(String route) {
        assertThatThrownBy(() -> FilterRules.Kind.ROUTE.validate(route))
                .hasMessageStartingWith("--route=" + route + ": ");
    }

    @Test
    void noTwoShardsOfATableHaveTheSameOrigin() {
        Random random = new Random(1);
        TableName target = new TableName("d0", "t0");
        Map<String, String> shardByOrigin = new HashMap<>();
        for (int i = 0; i < 1000; i++) {
            String channel = "d" + random.nextInt(3);
            TableName source = new TableName("d" + random.nextInt(3), "t" + random.nextInt(3));
            String shard = channel + " " + source;

            assertThat(shardByOrigin.computeIfAbsent(Routing.originOf(channel, source, target), unused -> shard))
                    .isEqualTo(shard);
        }
    }
}
