package dev.baton.it.chaos;

import dev.baton.io.Folders;
import dev.baton.it.harness.Session;
import dev.baton.lab.sandbox.Programs;
import java.io.IOException;
import java.io.OutputStream;
import java.nio.ByteBuffer;
import java.nio.channels.FileChannel;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;
import java.time.Duration;
import java.util.List;

/** Harm to the relay folder while it holds a backlog, with baton running or killed. */
final class RelayFaults {
    private static final int BACKLOG_TRANSFERS = 20;
    private static final Path PRLIMIT = Path.of("/usr/bin/prlimit");

    private interface Harm {
        /** Returns what it has hit. */
        String to(Path folder) throws IOException;
    }

    private interface FileHarm {
        void to(Path file) throws IOException;
    }

    private RelayFaults() {}

    static String tear(Rig rig) throws IOException {
        return harmFile(rig, file -> {
            try (var content = FileChannel.open(file, StandardOpenOption.WRITE)) {
                content.truncate(rig.random.nextLong(Math.max(1, content.size())));
            }
        });
    }

    static String flipBit(Rig rig) throws IOException {
        return harmFile(rig, file -> {
            try (var content = FileChannel.open(file, StandardOpenOption.READ, StandardOpenOption.WRITE)) {
                // The preamble is small, and matters most.
                long offset = rig.random.nextLong(Math.min(content.size(), rig.pick(250L, Long.MAX_VALUE)));
                ByteBuffer one = ByteBuffer.allocate(1);
                content.read(one, offset);
                content.write(
                        ByteBuffer.wrap(new byte[] {(byte) (one.get(0) ^ (1 << rig.random.nextInt(Byte.SIZE)))}),
                        offset);
            }
        });
    }

    static String deleteFile(Rig rig) throws IOException {
        if (rig.random.nextInt(4) != 0) {
            return harmFile(rig, Files::delete);
        }
        String name = rig.pick("relay.index", "relay.head", "relay.info", "relay.lock");
        return harm(rig, folder -> {
            Files.delete(folder.resolve(name));
            return name;
        });
    }

    static String deleteFolder(Rig rig) throws IOException {
        return harm(rig, RelayFaults::deleteAll);
    }

    /** A running baton may put files back before the folder itself is gone, as it would under rm -r. */
    static String deleteAll(Path folder) throws IOException {
        Folders.list(folder, "*").forEach(file -> file.toFile().delete());
        return folder.toFile().delete() ? "whole" : "its files";
    }

    /** The index and the head, as a power loss leaves them: older than the files, or newer. */
    static String falsifyIndex(Rig rig) throws IOException {
        Path index = rig.baton().folder().resolve("relay.index");
        Path head = index.resolveSibling("relay.head");
        byte[] oldIndex = Files.readAllBytes(index);
        byte[] oldHead = Files.readAllBytes(head);
        boolean behind = rig.random.nextBoolean();
        return harm(rig, rig.random.nextInt(4) != 0, folder -> {
            if (behind) {
                Files.write(index, oldIndex);
                Files.write(head, oldHead);
                return "index behind";
            }
            List<Path> files = files(folder);
            Files.delete(files.get(files.size() - 1));
            return "index ahead";
        });
    }

    private static String harmFile(Rig rig, FileHarm harm) throws IOException {
        return harm(rig, folder -> {
            List<Path> files = files(folder);
            int back = Math.min(files.size() - 1, rig.pick(0, 0, 1, 1, 2));
            harm.to(files.get(files.size() - 1 - back));
            return back == 0 ? "newest" : "older";
        });
    }

    private static List<Path> files(Path folder) throws IOException {
        return Folders.list(folder, "relay.[0-9]*");
    }

    private static String harm(Rig rig, Harm harm) throws IOException {
        return harm(rig, rig.random.nextInt(6) == 0, harm);
    }

    private static String harm(Rig rig, boolean killed, Harm harm) throws IOException {
        try (Session blocker = rig.target.session()) {
            blocker.execute("LOCK TABLES bank.accounts READ");
            rig.awaitTransfers(BACKLOG_TRANSFERS);
            if (killed) {
                rig.baton().kill();
            }
            String hit = harm.to(rig.baton().folder());
            if (killed) {
                rig.baton().start();
            }
            return hit + (killed ? ", killed" : ", running");
        }
    }

    static String exceedSpaceLimit(Rig rig) {
        rig.bank.requestMemo(Rig.SPACE_LIMIT + rig.random.nextInt(4 * Rig.SPACE_LIMIT));
        rig.awaitTransfers(2);
        return "";
    }

    static boolean canFillDisk() {
        return Rig.SMALL_DISK != null || canLimitFileSize();
    }

    static boolean canLimitFileSize() {
        return Files.isExecutable(PRLIMIT);
    }

    /** Without a small disk, a limit on the size of files makes the process's writes fail. */
    static String fillDisk(Rig rig) throws IOException {
        int ended = rig.baton().toSource.ended();
        if (Rig.SMALL_DISK == null) {
            limitFileSize(rig.baton().pid(), Integer.toString(rig.random.nextInt(4096)));
            rig.await("a write fails", () -> rig.baton().toSource.ended() > ended);
            rig.dawdle(Duration.ofMillis(400));
            limitFileSize(rig.baton().pid(), "unlimited");
            return "file size limit";
        }
        Path ballast = Path.of(Rig.SMALL_DISK, "ballast");
        try {
            rig.await("the disk is full", () -> fill(ballast) && rig.newLog().contains("is full"));
            boolean killed = rig.random.nextInt(3) == 0;
            if (killed) {
                rig.baton().kill();
                rig.markLog();
                fill(ballast);
                rig.baton().start();
                rig.await(
                        "the disk is still full",
                        () -> fill(ballast) && rig.newLog().contains("is full"));
            }
            return killed ? "no space, killed" : "no space";
        } finally {
            Files.deleteIfExists(ballast);
        }
    }

    private static boolean fill(Path ballast) {
        try (OutputStream out = Files.newOutputStream(ballast, StandardOpenOption.CREATE, StandardOpenOption.APPEND)) {
            while (true) {
                out.write(new byte[4096]);
            }
        } catch (IOException full) {
            return true;
        }
    }

    static void limitFileSize(long pid, String bytes) throws IOException {
        Programs.run(List.of(PRLIMIT.toString(), "--pid=" + pid, "--fsize=" + bytes + ":"));
    }
}
