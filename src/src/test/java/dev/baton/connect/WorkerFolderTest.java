package dev.baton.connect;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Path;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class WorkerFolderTest {
    @TempDir
    Path root;

    @Test
    void eachConnectorHasAFolderInsideTheRootWhateverItsName() throws IOException {
        try (WorkerFolder one = WorkerFolder.take(root, "shops", "eu");
                WorkerFolder other = WorkerFolder.take(root, "../shops~2", "eu")) {
            assertThat(one.relayDir()).isEqualTo(root.resolve("connect-shops"));
            assertThat(other.relayDir()).isEqualTo(root.resolve("connect-..%2Fshops%7E2"));
        }
    }

    @Test
    void aFolderThatIsStillHeldIsNotWaitedFor() throws IOException {
        try (WorkerFolder frozen = WorkerFolder.take(root, "shops", "eu");
                WorkerFolder successor = WorkerFolder.take(root, "shops", "eu")) {
            assertThat(successor.relayDir()).isNotEqualTo(frozen.relayDir());
        }
        try (WorkerFolder later = WorkerFolder.take(root, "shops", "eu")) {
            assertThat(later.relayDir()).isEqualTo(root.resolve("connect-shops"));
        }
    }
}
