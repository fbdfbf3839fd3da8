package dev.baton.applier.plan.rules;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class ConditionSyntaxTest {
    @Test
    void spacingAndQuotesDoNotMatter() {
        assertThat(ConditionParser.parse("a<=-1.5 and b!='it''s'or c in(.5,1.,+2)"))
                .isEqualTo(ConditionParser.parse("`a` <= -1.5 AND b <> \"it's\" OR c IN ( .5 , 1. , +2 )"));
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "a = 1 # or b",
                "a = 1 /* b",
                "a < = 1",
                "a = 'open",
                "a = 1e3",
                "a = 1.2.3",
                "a = - 1",
                "1 = 1",
                "`a = 1",
                "a = 1x"
            })
    void refusesWhatItCannotRead(String text) {
        assertThatThrownBy(() -> ConditionParser.parse(text)).hasMessageStartingWith("the condition needs ");
    }

    @Test
    void saysWhereTheFaultIs() {
        assertThatThrownBy(() -> ConditionParser.parse("é = 1e3 OR b = 2"))
                .hasMessageEndingWith("where it has: 1e3 OR b = 2");
    }
}
