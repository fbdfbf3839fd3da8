package dev.baton.it.bench;

import dev.baton.lab.sandbox.Cache;
import dev.baton.lab.sandbox.Programs;
import dev.baton.lab.sandbox.Sandbox;
import java.io.IOException;
import java.io.RandomAccessFile;
import java.io.UncheckedIOException;
import java.nio.ByteOrder;
import java.nio.channels.FileChannel;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.function.Supplier;

/** Makes a server wait for each page that it reads, as on a network volume. Any number of reads can wait at once. */
final class SlowDisk {
    /** The delay is in shared memory, so that it can change while the server runs and costs no system call. */
    private static final String LIBRARY = """
            #define _GNU_SOURCE
            #include <dlfcn.h>
            #include <fcntl.h>
            #include <stdint.h>
            #include <sys/mman.h>
            #include <sys/prctl.h>
            #include <time.h>
            #include <unistd.h>

            static volatile int64_t *nanos;

            static void map_delay(void) {
              int file = open("page-delay", O_RDWR | O_CREAT, 0600);
              if (file < 0) return;
              void *shared = ftruncate(file, 8) ? MAP_FAILED : mmap(0, 8, PROT_READ, MAP_SHARED, file, 0);
              if (shared != MAP_FAILED) nanos = shared;
              close(file);
            }

            ssize_t pread64(int file, void *buffer, size_t length, off64_t offset) {
              static ssize_t (*next)(int, void *, size_t, off64_t);
              if (!next) next = dlsym(RTLD_NEXT, "pread64");
              if (length % 16384 == 0) {
                if (!nanos) map_delay(); /* by its first page, mysqld is in its data directory */
                int64_t delay = nanos ? *nanos : 0;
                if (delay > 0) {
                  struct timespec left = {delay / 1000000000, delay % 1000000000};
                  prctl(PR_SET_TIMERSLACK, 1); /* the default adds 0.05 ms */
                  while (nanosleep(&left, &left)) {}
                }
              }
              return next(file, buffer, length, offset);
            }

            ssize_t pread(int, void *, size_t, off_t) __attribute__((alias("pread64")));
            """;

    private SlowDisk() {}

    /** For a server whose reads {@link #during} can slow. */
    static Map<String, String> environment(Path work) {
        Path built = new Cache(work).folder("slow-disk-" + Integer.toHexString(LIBRARY.hashCode()), folder -> {
            Path source = Files.writeString(folder.resolve("slow.c"), LIBRARY);
            String library = folder.resolve("slow.so").toString();
            Programs.run(List.of("cc", "-O2", "-shared", "-fPIC", "-o", library, source.toString(), "-ldl"));
        });
        return Map.of("LD_PRELOAD", built.resolve("slow.so").toAbsolutePath().toString());
    }

    /** Only the timed work is slowed, not the server's start or the checksums. */
    static Timing during(Sandbox server, double millis, Supplier<Timing> work) {
        Path delay = server.dataDirectory().resolve("page-delay");
        if (!Files.exists(delay)) {
            throw new IllegalStateException("The run does not count: this server's page reads cannot be slowed");
        }
        try (RandomAccessFile file = new RandomAccessFile(delay.toFile(), "rw")) {
            var nanos = file.getChannel()
                    .map(FileChannel.MapMode.READ_WRITE, 0, Long.BYTES)
                    .order(ByteOrder.nativeOrder());
            nanos.putLong(0, Math.round(millis * 1e6));
            try {
                return work.get();
            } finally {
                nanos.putLong(0, 0);
            }
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }
}
