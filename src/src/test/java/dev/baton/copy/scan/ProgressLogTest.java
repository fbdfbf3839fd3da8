package dev.baton.copy.scan;

import static org.assertj.core.api.Assertions.assertThat;

import java.time.Duration;
import java.util.Collections;
import java.util.Iterator;
import java.util.concurrent.BlockingQueue;
import java.util.concurrent.LinkedBlockingQueue;
import java.util.concurrent.TimeUnit;
import org.junit.jupiter.api.Test;

class ProgressLogTest {
    @Test
    void aLoopThatIsHeldUpSaysHowFarItIs() throws InterruptedException {
        BlockingQueue<String> lines = new LinkedBlockingQueue<>();
        try (ProgressLog progress = new ProgressLog(lines::add, Duration.ofMillis(1))) {
            Iterator<Integer> loop = progress.over("creating objects", Collections.nCopies(50_000, 0))
                    .iterator();
            loop.next();
            loop.next();
            lines.clear();
            lines.poll(10, TimeUnit.SECONDS); // It may have been made before.

            assertThat(lines.poll(10, TimeUnit.SECONDS)).isEqualTo("is creating objects: 2 of 50,000");
        }
    }
}
