package dev.baton.cli;

import static java.nio.charset.StandardCharsets.US_ASCII;
import static org.assertj.core.api.Assertions.assertThat;

import com.code_intelligence.jazzer.junit.FuzzTest;
import com.code_intelligence.jazzer.mutation.annotation.NotNull;
import dev.baton.applier.binlog.Event;
import dev.baton.applier.binlog.EventLog;
import dev.baton.applier.binlog.EventReader;
import dev.baton.applier.binlog.files.LogFiles;
import dev.baton.applier.error.StopException;
import dev.baton.io.Folders;
import dev.baton.tools.inspect.Input;
import dev.baton.tools.inspect.Inspection;
import dev.baton.tools.inspect.JsonListing;
import java.io.ByteArrayInputStream;
import java.io.EOFException;
import java.io.IOException;
import java.io.PrintWriter;
import java.io.StringWriter;
import java.io.Writer;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Base64;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.MethodSource;

/** The readers behind the commands that need no server end with a result, or with a message that names the input. */
class InputsFuzzTest {
    private static final Path LOGS =
            Path.of("../applier/src/test/resources/dev/baton/applier/binlog/EventsFuzzTestInputs/log");

    @TempDir
    static Path folder;

    static List<byte[]> logs() throws IOException {
        List<byte[]> logs = new ArrayList<>();
        for (Path file : Folders.list(LOGS, "*")) {
            logs.add(Files.readAllBytes(file));
        }
        return logs;
    }

    static Stream<byte[]> logsAndPastes() throws IOException {
        return logs().stream().flatMap(log -> {
            byte[] events = Arrays.copyOfRange(log, EventReader.MAGIC_LENGTH, log.length);
            byte[] withoutVersion = events.clone();
            withoutVersion[Event.HEADER_LENGTH + 2] = 'x';
            return Stream.of(log, paste(events), paste(withoutVersion));
        });
    }

    private static byte[] paste(byte[] events) {
        return ("> BINLOG '\n" + Base64.getMimeEncoder().encodeToString(events) + "\n'/*!*/;\n").getBytes(US_ASCII);
    }

    @MethodSource("logsAndPastes")
    @FuzzTest
    void inspect(byte[] input) throws IOException {
        JsonListing listing = new JsonListing(new PrintWriter(Writer.nullWriter()));
        StopException fault = new Inspection(listing, Inspection.Detail.ROWS, 3, () -> false)
                .run(List.of(Input.ofStream(new ByteArrayInputStream(input), "the input")));
        if (fault != null) {
            assertThat(fault).hasMessageContaining("the input");
        }
    }

    @MethodSource("logs")
    @FuzzTest
    void chainOfFiles(byte[] first) throws IOException {
        Path next = folder.resolve("binlog.000002");
        if (Files.notExists(next)) {
            Files.copy(LOGS.resolve("times"), next);
        }
        try {
            EventLog log = new LogFiles(List.of(Files.write(folder.resolve("binlog.000001"), first), next));
            try (EventLog.Cursor cursor = log.open(log.start())) {
                while (cursor.poll() != null) {
                    assertThat(cursor.ended()).isFalse();
                }
            }
        } catch (StopException | EOFException e) {
            assertThat(e).hasMessageContaining(folder.toString());
        }
    }

    @CsvSource(
            delimiter = '|',
            quoteCharacter = '"',
            value = {
                "INT UNSIGNED|DECIMAL(5,2)|7",
                "DECIMAL(9,4)|FLOAT(5,1)|-1.25",
                "VARCHAR(9) CHARSET latin1|TEXT COLLATE utf8mb4_bin|é",
                "ENUM('a','b')|ENUM('b')|a",
                "pre-5.6 DATETIME|DATETIME(3)|2024-02-29 01:02:03",
                "TIME(6)|TIME|-01:02:03.5",
                "BIT(9)|BIT(3)|5"
            })
    @FuzzTest
    void typePair(@NotNull String source, @NotNull String target, @NotNull String value) {
        explain("--value=" + value, "--", "type", source, target);
    }

    private static void explain(String... arguments) {
        StringWriter output = new StringWriter();
        String[] command =
                Stream.concat(Stream.of("explain"), Stream.of(arguments)).toArray(String[]::new);
        Main.run(new PrintWriter(output), new PrintWriter(output), command);
        assertThat(output.toString()).isNotEmpty().doesNotStartWith("baton failed");
    }
}
