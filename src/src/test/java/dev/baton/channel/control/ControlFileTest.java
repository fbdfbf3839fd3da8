package dev.baton.channel.control;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.baton.applier.binlog.Gtid;
import dev.baton.applier.binlog.TransactionStart;
import dev.baton.applier.error.StopException;
import dev.baton.applier.plan.options.ApplierOptions;
import dev.baton.applier.support.Clock;
import dev.baton.io.Folders;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.PosixFilePermissions;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.Set;
import java.util.UUID;
import java.util.function.UnaryOperator;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class ControlFileTest {
    @TempDir
    Path folder;

    private Controls write() throws IOException {
        return new ControlFile(folder)
                .update(
                        Clock.SYSTEM,
                        controls -> controls.with(new DynamicOptions(Map.of(DynamicOption.SOURCE_DELAY, "3600")))
                                .pause(Set.of(Stage.IO))
                                .resume(Set.of(Stage.SQL), ApplierOptions.InDoubt.RETRY)
                                .withSkip(new TransactionStart(null, "é bin.000001", 4, 5))
                                .withSkip(new TransactionStart(
                                        new Gtid(UUID.randomUUID(), "tag", 7), "bin.000001", 6, 7)));
    }

    @Test
    void whatIsWrittenComesBackAndIsTheOwnersOnly() throws IOException {
        assertThat(new ControlFile(folder).read()).isEqualTo(Controls.NONE);
        assertThat(write()).isEqualTo(new ControlFile(folder).read());
        for (Path file : Folders.list(folder, "*")) {
            assertThat(Files.getPosixFilePermissions(file)).isEqualTo(PosixFilePermissions.fromString("rw-------"));
        }
    }

    @Test
    void everyCutAndEveryChangedByteIsAStop() throws IOException {
        write();
        Path file = folder.resolve("control");
        byte[] sound = Files.readAllBytes(file);
        Random random = new Random(1);
        for (int i = 0; i < sound.length; i++) {
            byte[] changed = sound.clone();
            changed[i] = (byte) (changed[i] ^ random.nextInt(1, 256));
            for (byte[] damaged : List.of(changed, Arrays.copyOf(sound, i))) {
                Files.write(file, damaged);
                assertThatThrownBy(new ControlFile(folder)::read).isInstanceOf(StopException.class);
            }
        }
        assertThat(new ControlFile(folder)
                        .updateCleared(Clock.SYSTEM, controls -> controls)
                        .paused())
                .containsExactly(Stage.SQL);
    }

    @Test
    void foldersAgreeOnTheLastCommandsInWhateverOrderTheyMeet() {
        for (int seed = 0; seed < 200; seed++) {
            Random random = new Random(seed);
            Controls[] folders = {Controls.NONE, Controls.NONE, Controls.NONE};
            Controls all = Controls.NONE;
            for (int step = 0; step < 20; step++) {
                TransactionStart skip = new TransactionStart(null, "bin.000001", random.nextInt(2), 5);
                DynamicOption dynamicOption =
                        random.nextBoolean() ? DynamicOption.SOURCE_DELAY : DynamicOption.MAX_ROWS_PER_SECOND;
                DynamicOptions value = new DynamicOptions(Map.of(dynamicOption, Integer.toString(step)));
                Set<Stage> stage = Set.of(Stage.values()[random.nextInt(2)]);
                List<UnaryOperator<Controls>> commands = List.of(
                        old -> old.pause(stage),
                        old -> old.resume(stage, ApplierOptions.InDoubt.STOP),
                        old -> old.set(value, List.of(dynamicOption)),
                        old -> old.set(DynamicOptions.NONE, List.of(dynamicOption)),
                        old -> old.withSkip(skip),
                        old -> old.withoutSkip(skip));
                UnaryOperator<Controls> command = commands.get(random.nextInt(commands.size()));
                int at = random.nextInt(folders.length);
                long time = 100L * (step + 1);
                all = command.apply(at(time, all));
                folders[at] = command.apply(at(time, folders[at])).merge(folders[random.nextInt(folders.length)]);
            }
            Controls merged = folders[2].merge(folders[0].merge(folders[1]));
            assertThat(merged.saysTheSameAs(all)).as("seed " + seed).isTrue();
            assertThat(merged.merge(folders[1])).isSameAs(merged);
        }
    }

    private static Controls at(long time, Controls old) {
        return new Controls(
                time, old.dynamicOptions(), old.paused(), old.resumed(), old.answer(), old.skips(), old.stamps());
    }

    @Test
    void aRunningStageNoticesThatTheWholeFolderIsLost() throws IOException {
        Controls earlier = write();
        Folders.delete(folder);
        assertThatThrownBy(() -> new ControlFile(folder).read(earlier)).hasMessageContaining("it is gone");
    }
}
