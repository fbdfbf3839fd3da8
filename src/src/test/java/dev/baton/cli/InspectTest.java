package dev.baton.cli;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import dev.baton.text.ExitStatus;
import java.io.IOException;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.MethodSource;

class InspectTest {
    /** A table map and an insert of two rows, as mysqlbinlog printed them. */
    private static final String LINES = """
            zRA5axPRUgAAOQAAAJgBAAAAAJIAAAAAAAEAA2FwcAABdAADAw/2BCADCgIGAQEAAgP8/wB6BIPi
            zRA5ax7RUgAAjwAAACcCAAAAAJIAAAAAABEAAgAD/wABAAAAVABow6lsbG8gaMOpbGxvIGjDqWxs
            byBow6lsbG8gaMOpbGxvIGjDqWxsbyBow6lsbG8gaMOpbGxvIGjDqWxsbyBow6lsbG8gaMOpbGxv
            IGjDqWxsbyCAAAABMgQCAAAABQBhG1sySl2Prcs=
            """;

    private static final String BLOCK = "BINLOG '\n" + LINES + "'/*!*/;\n";

    @TempDir
    Path folder;

    static Stream<String> pastes() {
        return Stream.of(
                BLOCK,
                LINES,
                LINES.strip().replace("=", ""),
                LINES + "'/*!*/;",
                "'" + LINES + "'",
                "\uFEFF" + BLOCK.replace("\n", "\r\n"),
                BLOCK.replace("\n", "\r"),
                BLOCK.replace("\n", " "),
                BLOCK.replace("\n", ""),
                BLOCK.replace("\n", "\n\n"),
                "{\"sql\": \"" + BLOCK.replace("\n", "\\n") + "\"}",
                BLOCK.replace('\'', '’'),
                BLOCK.replace("BINLOG '", "binlog\n'"),
                BLOCK.replaceAll("(?m)^", "> > "),
                BLOCK.replaceAll("(?m)^", "\u00A0\u00A0\t"),
                BLOCK.replaceAll("(\\w{30})", "$1\n"),
                "mysql> " + BLOCK.replace("\n", "\n    '> ")
                        + "\nERROR 1609 (HY000): The BINLOG statement was not preceded",
                "Here's the BINLOG 'thing' from /var/lib/mysql:\n```sql\n" + BLOCK + "```\nThanks",
                "See\n```\n" + LINES + "```\n",
                "# at 351\nBEGIN\n/*!*/;\n" + BLOCK + "### INSERT INTO `app`.`t`\n###   @1='" + "A".repeat(40)
                        + "'\nCOMMIT/*!*/;",
                "SET @binlog_fragment_0 ='\n" + LINES.substring(0, 101) + "'/*!*/;\nSET @binlog_fragment_1 ='\n"
                        + LINES.substring(101) + "'/*!*/;\nBINLOG @binlog_fragment_0, @binlog_fragment_1/*!*/;\n");
    }

    @ParameterizedTest
    @MethodSource("pastes")
    void readsABlockHoweverItWasPasted(String text) throws IOException {
        Call call = inspect(text.getBytes(UTF_8));

        assertThat(call.status()).as(call.err()).isZero();
        assertThat(call.words())
                .contains("insert @1=1, @2='" + "héllo ".repeat(12) + "', @3=1.50\n")
                .contains("insert @1=2, @2='a\\u001b[2J', @3=NULL\n")
                .contains("2 events, 2 row changes");
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', quoteCharacter = '"', textBlock = """
            IGjDqWxsbyCAAAAB.* | | is cut off
            byBow6ls | byBow6lt | has a wrong checksum
            byBow6ls | byB…ow6ls | in the middle of base64 text
            zRA5axPR.* | | without their table map
            zRA5a.* | | does not start as an event does
            (?s).* | | holds no BINLOG block
            """)
    void namesWhatIsWrongWithAPaste(String part, @Nullable String replacement, String cause) throws IOException {
        Call call = inspect(
                BLOCK.replaceAll(part, replacement == null ? "" : replacement).getBytes(UTF_8));

        assertThat(call.status()).isEqualTo(ExitStatus.STOPPED);
        assertThat(call.err()).contains(cause);
    }

    @Test
    void namesTheEncodingOfTextThatIsNotUtf8() throws IOException {
        assertThat(inspect(BLOCK.getBytes(StandardCharsets.UTF_16)).err()).contains("save it as UTF-8");
    }

    private Call inspect(byte[] content) throws IOException {
        return Call.of(
                "inspect", Files.write(folder.resolve("paste.txt"), content).toString());
    }
}
