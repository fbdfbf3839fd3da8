package dev.baton.io.relay;

import static dev.baton.io.relay.MadeUpSource.numbers;
import static dev.baton.io.relay.MadeUpSource.read;
import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.baton.applier.binlog.EventLog;
import dev.baton.applier.binlog.Position;
import dev.baton.applier.binlog.RotateEvent;
import dev.baton.applier.binlog.files.LogFiles;
import dev.baton.applier.error.StopException;
import java.io.EOFException;
import java.io.IOException;
import java.io.OutputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.zip.GZIPOutputStream;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.Parameter;
import org.junit.jupiter.params.ParameterizedClass;
import org.junit.jupiter.params.provider.ValueSource;

/** Three files of two transactions each; the second file is gzipped. */
@ParameterizedClass
@ValueSource(booleans = {true, false})
class LogFilesTest {
    @Parameter
    boolean gtids;

    @TempDir
    Path dir;

    private final List<Path> files = new ArrayList<>();
    private final List<Position> ends = new ArrayList<>();

    @BeforeEach
    void writeFiles() throws IOException {
        MadeUpSource source = new MadeUpSource(gtids, true);
        for (String name : List.of("binlog.000001", "binlog.000002.gz", "binlog.000003")) {
            for (int i = 0; i < 2; i++) {
                source.transaction(20);
                ends.add(source.position());
            }
            files.add(dir.resolve(name));
            OutputStream plain = Files.newOutputStream(dir.resolve(name));
            try (OutputStream out = name.endsWith(".gz") ? new GZIPOutputStream(plain) : plain) {
                out.write(source.rotate());
            }
        }
    }

    @Test
    void readsFromTheFileThatHoldsTheCheckpoint() throws IOException {
        LogFiles log = new LogFiles(files);
        assertThat(log.source().serverId()).isEqualTo(7);
        assertThat(read(log, log.start())).isEqualTo(numbers(1, 6));
        assertThat(read(log, ends.get(2))).isEqualTo(numbers(3, 6));
        Position rotated = gtids ? ends.get(1) : new Position(ends.get(1).gtids(), "binlog.000002", 4);
        assertThat(read(new LogFiles(files.subList(1, 3)), rotated)).isEqualTo(numbers(3, 6));
        MadeUpSource.assertOpensAfterEveryEvent(log);
    }

    @Test
    void namesAFileBeforeItsEvents() throws IOException {
        LogFiles log = new LogFiles(files.subList(1, 2));
        assertThat(log.start()).isEqualTo(new Position(ends.get(1).gtids(), "binlog.000002", 4));
        try (EventLog.Cursor cursor = log.open(log.start())) {
            assertThat(RotateEvent.parse(cursor.poll())).isEqualTo(new RotateEvent("binlog.000002", 4));
        }
    }

    @Test
    void refusesGapsAndDisorder() throws IOException {
        assertRefused("gap", files.get(0), files.get(2));
        assertRefused("does not come after", files.get(1), files.get(0));
        assertRefused("does not come after", files.get(0), files.get(0));
        assertThatThrownBy(() -> new LogFiles(files.subList(2, 3)).open(ends.get(1)))
                .hasMessageContaining("gap");
        assertThatThrownBy(() -> new LogFiles(files.subList(1, 3)).open(ends.get(0)))
                .hasMessageContaining(gtids ? "gap" : "Give that file");
        cut(files.get(0), ends.get(0).offset());
        assertRefused("gap", files.get(0), files.get(1));
    }

    @Test
    void refusesWhatIsNoMysqlLog() throws IOException {
        assertRefused("does not exist", files.get(0), dir.resolve("absent"));
        assertRefused("is a folder", dir);
        assertRefused("not a MySQL binary log", Files.writeString(dir.resolve("text"), "hello"));
        assertRefused("Cannot read", Files.writeString(dir.resolve("text.gz"), "hello"));
        String log = Files.readString(files.get(0), ISO_8859_1);
        String maria = log.replace("8.0.30-baton\0\0", "11.4.2-MariaDB");
        assertRefused("MariaDB", Files.writeString(dir.resolve("maria"), maria, ISO_8859_1));
    }

    @Test
    void reportsATornEventOnlyWhenItIsReached() throws IOException {
        cut(files.get(2), ends.get(5).offset() - 3);
        LogFiles log = new LogFiles(files);
        try (EventLog.Cursor cursor = log.open(log.start())) {
            assertThatThrownBy(() -> MadeUpSource.drain(cursor))
                    .isInstanceOf(EOFException.class)
                    .hasMessageContaining("binlog.000003 ends inside the event");
        }
    }

    private static void cut(Path file, long length) throws IOException {
        Files.write(file, Arrays.copyOf(Files.readAllBytes(file), (int) length));
    }

    private static void assertRefused(String text, Path... paths) {
        assertThatThrownBy(() -> new LogFiles(List.of(paths)))
                .isInstanceOf(StopException.class)
                .hasMessageContaining(text);
    }
}
