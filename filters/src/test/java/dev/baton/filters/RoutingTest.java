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

    @ParameterizedTest
    @CsvSource({
        "d.t->e.u, _t_gho, e._u_gho",
        "d.t->e.u, __t_new, e.__u_new",
        "d._t->e.u, __t_old, e._u_old",
        "d.t->e.%, _t_20270103120000_del, e._t_20270103120000_del",
        "d.t->e.u, _t_ghc, d._t_ghc"
    })
    void aWorkTableGoesBesideItsOriginal(String route, String table, String destination) {
        Filter filter = new Filter(FilterRules.forChannel("c", Map.of(FilterRules.Kind.ROUTE, List.of(route))), false);
        assertThat(filter.followingWorkTables().routing().destinationOf(new TableName("d", table)))
                .hasToString(destination);
    }
}
