package dev.baton.control;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.baton.applier.binlog.Gtid;
import dev.baton.applier.error.StopException;
import dev.baton.applier.options.ApplierOptions;
import dev.baton.applier.pace.Upcoming;
import dev.baton.sandbox.Folders;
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
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class ControlFileTest {
    @TempDir
    Path folder;

    private Controls write() throws IOException {
        return new ControlFile(folder)
                .update(controls -> controls.with(new Knobs(Map.of(Knob.SOURCE_DELAY, "3600")))
                        .pause(Set.of(Stage.IO))
                        .resume(Set.of(Stage.SQL), ApplierOptions.InDoubt.RETRY)
                        .withSkip(new Upcoming(null, "é bin.000001", 4, 5))
                        .withSkip(new Upcoming(new Gtid(UUID.randomUUID(), "tag", 7), "bin.000001", 6, 7)));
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
        assertThat(new ControlFile(folder).updateCleared(controls -> controls).paused())
                .containsExactly(Stage.SQL);
    }

    @Test
    void aRunningStageNoticesThatTheWholeFolderIsLost() throws IOException {
        Controls earlier = write();
        Folders.delete(folder);
        assertThatThrownBy(() -> new ControlFile(folder).read(earlier)).hasMessageContaining("it is gone");
    }
}
