package dev.baton.io.relay;

import static dev.baton.io.relay.MadeUpSource.drain;
import static dev.baton.io.relay.MadeUpSource.numbers;
import static dev.baton.io.relay.MadeUpSource.read;
import static dev.baton.io.relay.MadeUpSource.send;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.baton.applier.binlog.Event;
import dev.baton.applier.binlog.EventLog;
import dev.baton.applier.binlog.GtidSet;
import dev.baton.applier.binlog.Position;
import dev.baton.applier.support.Clock;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.PosixFilePermissions;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.NavigableMap;
import java.util.Random;
import java.util.TreeMap;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.atomic.AtomicBoolean;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

@Timeout(120)
class RelayLogTest {
    private static final long NEVER_ROTATE = 1 << 30;

    @TempDir
    Path dir;

    private RelayLog log;

    @BeforeEach
    void open() {
        log = RelayLog.open(dir, "a", Clock.SYSTEM);
    }

    @ParameterizedTest
    @CsvSource({"true, true", "false, false"})
    void keepsTheWholeTransactionsOfAFileTornAtAnyOffset(boolean gtids, boolean checksums) throws IOException {
        MadeUpSource source = new MadeUpSource(gtids, checksums);
        NavigableMap<Long, Position> ends = new TreeMap<>();
        try (RelayWriter writer = source.begin(log, NEVER_ROTATE)) {
            ends.put(log.sizeBytes(), log.received());
            for (int step = 0; step < 3; step++) {
                Position end = step == 1 ? source.rotateInto(writer) : source.commitTo(writer, 5);
                ends.put(log.sizeBytes(), end);
            }
        }
        Path file = log.files().file(1);
        Path headFile = log.folder().resolve(RelayFolder.HEAD);
        byte[] whole = Files.readAllBytes(file);
        byte[] head = Files.readAllBytes(headFile);
        for (long length = ends.firstKey(); length <= whole.length; length++) {
            Files.write(file, Arrays.copyOf(whole, (int) length));
            Files.write(headFile, length % 2 == 0 ? head : new byte[0]);
            Position expected = ends.floorEntry(length).getValue();
            assertThat(log.received()).as("before recovery, at %d", length).isEqualTo(expected);
            try (RelayWriter writer = RelayWriter.open(log, NEVER_ROTATE)) {
                assertThat(writer.damage()).isNull();
                assertThat(writer.received().position()).isEqualTo(expected);
            }
            assertThat(file).hasSize(ends.floorKey(length));
        }
    }

    @Test
    void recoversFromACrashDuringRotation() throws IOException {
        MadeUpSource source = new MadeUpSource(true, true);
        Position start = source.position();
        try (RelayWriter writer = source.begin(log, 1)) {
            source.commitTo(writer, 5);
        }
        for (int length : List.of(0, 3, 4, 40, 130)) {
            Path newest = log.files().file(log.numbers().last());
            Files.write(newest, Arrays.copyOf(Files.readAllBytes(newest), length));
            try (RelayWriter writer = RelayWriter.open(log, 1)) {
                source.commitTo(writer, 5);
            }
        }
        assertThat(read(log.readerUntilNow(), start)).isEqualTo(numbers(1, 6));
    }

    @Test
    void cutsNothingFromAFileThatIsDamagedAnywhere() throws IOException {
        MadeUpSource source = new MadeUpSource(true, true);
        long preamble;
        try (RelayWriter writer = source.begin(log, NEVER_ROTATE)) {
            preamble = log.sizeBytes();
            source.commitTo(writer, 5);
            source.commitTo(writer, 5);
        }
        Path file = log.files().file(1);
        byte[] whole = Files.readAllBytes(file);
        for (int offset = (int) preamble; offset < whole.length; offset++) {
            byte[] damaged = whole.clone();
            damaged[offset] ^= 0x10;
            Files.write(file, damaged);
            try (RelayWriter writer = RelayWriter.open(log, NEVER_ROTATE)) {
                assertThat(writer.damage()).as("at %d", offset).contains("relay.000001 is damaged");
            }
            assertThat(file).hasBinaryContent(damaged);
        }
    }

    @ParameterizedTest
    @ValueSource(booleans = {true, false})
    void neverPurgesWhatFollowsTheCheckpointAndPurgesAllElse(boolean gtids) throws IOException {
        Random random = new Random(gtids ? 1 : 2);
        MadeUpSource source = new MadeUpSource(gtids, true);
        List<Position> ends = new ArrayList<>(List.of(source.position()));
        RelayLog applier = RelayLog.open(dir, "a", Clock.SYSTEM);
        int applied = 0;
        try (RelayWriter writer = source.begin(log, 1500)) {
            for (int step = 0; step < 200; step++) {
                switch (random.nextInt(6)) {
                    case 0 -> source.rotateInto(writer);
                    case 1 -> {
                        applied += random.nextInt(ends.size() - applied);
                        Position checkpoint = ends.get(applied);
                        assertThat(applier.holds(checkpoint)).isTrue();
                        applier.purgeBefore(checkpoint);
                        List<Long> held = new ArrayList<>(read(applier.readerUntilNow(), checkpoint));
                        held.removeAll(numbers(1, applied));
                        assertThat(held).isEqualTo(numbers(applied + 1, ends.size() - 1));
                        assertThat(log.fileFor(checkpoint))
                                .hasValue(log.numbers().first());
                    }
                    default -> ends.add(source.commitTo(writer, random.nextInt(600)));
                }
            }
            log.purgeBefore(ends.get(ends.size() - 1));
        }
        assertThat(log.numbers()).hasSize(1);
        assertThat(log.holds(ends.get(0))).isFalse();
        assertThatThrownBy(() -> log.readerUntilNow().open(ends.get(0))).hasMessageContaining("no longer holds");
        source.transaction(1);
        assertThat(log.holds(source.position())).isFalse();
        assertThat(log.canCatchUpWith(source.position())).isTrue();
    }

    @ParameterizedTest
    @ValueSource(booleans = {true, false})
    void aWaitingReaderSeesEachWholeTransactionAndNothingThatIsCut(boolean sameObject) throws Exception {
        MadeUpSource source = new MadeUpSource(true, true);
        Position start = source.position();
        AtomicBoolean finished = new AtomicBoolean();
        List<Long> seen = new ArrayList<>();
        RelayWriter writer = source.begin(log, 700_000);
        try (RelayLog reading = sameObject ? log : RelayLog.open(dir, "a", Clock.SYSTEM);
                EventLog.Cursor cursor = reading.reader(finished::get).open(start)) {
            CompletableFuture<Void> writing = CompletableFuture.runAsync(() -> {
                Random random = new Random(3);
                try (writer) {
                    for (int i = 0; i < 100; i++) {
                        List<Event> events = source.transaction(random.nextInt(400_000));
                        send(events.subList(0, 3), writer);
                        writer.appender().abandon();
                        send(events, writer);
                        writer.appender().publish();
                    }
                }
            });
            while (seen.size() < 100) {
                cursor.await(Duration.ofDays(1));
                seen.addAll(drain(cursor));
            }
            writing.join();
            assertThat(cursor.ended()).isFalse();
            finished.set(true);
            assertThat(drain(cursor)).isEmpty();
            assertThat(cursor.ended()).isTrue();
        }
        assertThat(seen).isEqualTo(numbers(1, 100));
    }

    @Test
    void readsOnAfterAnyEventAndEndsAtWhatWasPublished() throws IOException {
        MadeUpSource source = new MadeUpSource(true, true);
        try (RelayWriter writer = source.begin(log, 500)) {
            for (int i = 0; i < 6; i++) {
                source.commitTo(writer, 50);
            }
            EventLog reader = log.readerUntilNow();
            source.commitTo(writer, 50);
            assertThat(read(reader, reader.start())).isEqualTo(numbers(1, 6));
            MadeUpSource.assertOpensAfterEveryEvent(reader);
        }
    }

    @Test
    void aMovedFolderWithAWrongIndexGoesOn() throws IOException {
        MadeUpSource source = new MadeUpSource(false, true);
        Position start = source.position();
        long replicaId;
        try (RelayWriter writer = source.begin(log, 1)) {
            source.commitTo(writer, 5);
            replicaId = writer.replicaId();
        }
        Path elsewhere = Files.createDirectory(dir.resolve("elsewhere"));
        Path folder = Files.move(log.folder(), elsewhere.resolve("a"));
        RelayLog moved = RelayLog.open(elsewhere, "a", Clock.SYSTEM);
        for (String index : List.of("./relay.000001\n", "./relay.000001\n./relay.000002\n./relay.000003\n")) {
            Files.writeString(folder.resolve("relay.index"), index);
            RelayWriter.open(moved, 1).close();
            assertThat(folder.resolve("relay.index")).hasContent("./relay.000001\n./relay.000002");
        }
        try (RelayWriter writer = RelayWriter.open(moved, 1)) {
            source.commitTo(writer, 5);
            assertThat(writer.replicaId()).isEqualTo(replicaId);
        }
        assertThat(RelayLog.channelsIn(elsewhere)).containsExactly("a");
        assertThat(moved.source()).isEqualTo(MadeUpSource.IDENTITY);
        assertThat(read(moved.readerUntilNow(), start)).isEqualTo(numbers(1, 2));
        assertThat(PosixFilePermissions.toString(Files.getPosixFilePermissions(folder)))
                .isEqualTo("rwx------");
    }

    @Test
    void neverReadsAcrossAHole() throws IOException {
        MadeUpSource source = new MadeUpSource(true, true);
        Position start = source.position();
        long preamble;
        try (RelayWriter writer = source.begin(log, 1)) {
            preamble = log.sizeBytes();
            source.commitTo(writer, 5);
            source.commitTo(writer, 5);
        }
        Files.delete(log.files().file(2));
        assertThat(log.holds(start)).isFalse();
        assertThatThrownBy(() -> read(log.readerUntilNow(), start)).hasMessageContaining("relay.000002 is missing");

        Path first = log.files().file(1);
        Files.write(first, Arrays.copyOf(Files.readAllBytes(first), (int) preamble));
        assertThatThrownBy(() -> read(log.readerUntilNow(), start)).hasMessageContaining("has lost its end");
    }

    @Test
    void findsACheckpointThatNamesAnotherServersFile() throws IOException {
        MadeUpSource source = new MadeUpSource(true, true);
        try (RelayWriter writer = source.begin(log, 1)) {
            GtidSet first = source.commitTo(writer, 5).gtids();
            source.commitTo(writer, 5);
            assertThat(read(log.readerUntilNow(), new Position(first, "other.000900", 999)))
                    .containsExactly(2L);
        }
    }

    @Test
    void refusesASecondWriterAndANewerFormat() throws IOException {
        assertThat(log.isStarted()).isFalse();
        assertThat(log.folder()).doesNotExist();
        try (RelayWriter unused = new MadeUpSource(true, true).begin(log, 1)) {
            assertThatThrownBy(() -> RelayWriter.open(RelayLog.open(dir, "a", Clock.SYSTEM), 1))
                    .hasMessageContaining("already fetching");
        }
        Path info = log.folder().resolve(RelayFolder.INFO);
        Files.writeString(info, Files.readString(info).replace("format=1", "format=2"));
        assertThatThrownBy(log::isStarted).hasMessageContaining("has format 2");
        assertThatThrownBy(() -> RelayWriter.open(log, 1)).hasMessageContaining("has format 2");
    }
}
