package dev.baton.tools.verify;

import static org.assertj.core.api.Assertions.assertThat;

import dev.baton.applier.schema.text.CellValue;
import org.junit.jupiter.api.Test;

class FindingsTest {
    @Test
    void aLongKeyIsCutBetweenCharacters() {
        String kept = "x".repeat(199) + "😀";

        assertThat(shortened(kept)).isEqualTo(kept);
        assertThat(shortened(kept + "y")).isEqualTo(kept + "...");
    }

    private static String shortened(String text) {
        return Findings.shortened(new CellValue(CellValue.Kind.TEXT, text)).text();
    }
}
