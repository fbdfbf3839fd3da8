package dev.baton.it.chaos;

import static org.junit.jupiter.api.Assumptions.assumeTrue;

import java.io.IOException;
import org.junit.jupiter.api.Test;

/** {@link FaultsIT} draws a full disk only where it can make one. This test shows whether that is so. */
class FullDiskIT {
    @Test
    void theIoStageWaitsForRoom() throws IOException {
        assumeTrue(RelayFaults.canFillDisk(), "A full disk needs prlimit, or a small file system in -Dbaton.disk");
        try (Rig rig = new Rig(3)) {
            rig.baton().start();
            rig.target.awaitValue("SELECT COUNT(*) > 0 FROM bank.accounts", "1");
            rig.bank.startAuditing();
            rig.awaitProgress();

            RelayFaults.fillDisk(rig);

            rig.awaitProgress();
            rig.awaitCleanStatus();
            rig.bank.dismissTeller();
            rig.assertEqual();
        }
    }
}
