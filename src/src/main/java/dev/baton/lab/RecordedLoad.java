package dev.baton.lab;

import dev.baton.applier.binlog.Event;
import dev.baton.applier.binlog.TransactionReader;
import dev.baton.applier.binlog.files.LogFiles;
import dev.baton.config.UsageException;
import dev.baton.lab.sandbox.Programs;
import dev.baton.text.Figures;
import java.io.BufferedInputStream;
import java.io.EOFException;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.io.Writer;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;

/**
 * Binary logs, replayed on a throwaway source at the pace of their commit times. MySQL's own mysqlbinlog and client do
 * the replaying, so the source logs what the recorded server did.
 */
public final class RecordedLoad implements Load {
    private static final int MAX_TRANSACTIONS = 10_000_000;
    /** The line of mysqlbinlog's output that comes before each event. */
    private static final String EVENT_MARK = "# at ";

    /** Where a transaction starts in its file, and when it is due. */
    private record DueTransaction(long offset, double seconds) {}

    private final List<Path> files;
    private final List<Path> setup;
    private final double speed;
    private final Map<String, List<DueTransaction>> byFile = new HashMap<>();
    private long transactions;
    private double seconds;

    /**
     * Reads the logs through, which checks them.
     *
     * @param setup SQL files that create what the logs expect to find
     * @param speed 2 for twice the recorded pace
     */
    public RecordedLoad(List<Path> files, List<Path> setup, double speed) throws IOException {
        this.files = List.copyOf(files);
        this.setup = List.copyOf(setup);
        this.speed = speed;
        long firstMicros = 0;
        try (TransactionReader log = TransactionReader.of(new LogFiles(files))) {
            while (log.nextTransaction()) {
                long micros = log.start().commitMicros();
                firstMicros = transactions == 0 ? micros : firstMicros;
                add(log.first(), (micros - firstMicros) / 1e6 / speed);
            }
        }
    }

    private void add(Event first, double due) {
        if (++transactions > MAX_TRANSACTIONS) {
            throw new UsageException(
                    "The logs hold more than " + Figures.count(MAX_TRANSACTIONS) + " transactions. Name fewer files.");
        }
        // A clock that was set back must not reorder anything.
        seconds = Math.max(seconds, due);
        byFile.computeIfAbsent(first.file(), file -> new ArrayList<>())
                .add(new DueTransaction(first.offset(), seconds));
    }

    @Override
    public String description() {
        return "%s recorded transactions over %s, at %s."
                .formatted(
                        Figures.count(transactions),
                        Figures.time(seconds),
                        speed == 1 ? "their own pace" : Figures.number(speed) + " times their own pace");
    }

    @Override
    public long transactions() {
        return transactions;
    }

    @Override
    public double seconds() {
        return seconds;
    }

    @Override
    public Writer prepare(LabServers given) throws IOException, InterruptedException {
        if (!(given instanceof ThrowawayServers servers)) {
            throw new IllegalStateException("A recorded log must not be replayed on a named server");
        }
        for (Path script : setup) {
            servers.runEverywhere(script);
        }
        List<Path> scripts = new ArrayList<>();
        for (Path file : files) {
            scripts.add(decode(file, servers, servers.scratch.resolve(scripts.size() + ".sql")));
        }
        return new Replay(scripts, servers.sourceClient());
    }

    /** Done ahead, so that it takes no CPU from the experiment. */
    private static Path decode(Path file, ThrowawayServers servers, Path script) throws IOException {
        Path plain = servers.scratch.resolve("recorded");
        try (InputStream in = LogFiles.bytesOf(file)) {
            Files.copy(in, plain);
        }
        Programs.run(List.of(
                servers.installation().program("mysqlbinlog").toString(),
                "--no-defaults",
                "--skip-gtids",
                "--local-load=" + servers.scratch,
                "--result-file=" + script,
                plain.toString()));
        Files.delete(plain);
        return script;
    }

    private final class Replay implements Writer {
        private final List<Path> scripts;
        private final SqlClient client;
        private double late;

        Replay(List<Path> scripts, SqlClient client) {
            this.scripts = scripts;
            this.client = client;
        }

        @Override
        public double write(Stopwatch clock) throws IOException, InterruptedException {
            client.run(
                    input -> pace(input, clock),
                    "The recorded log cannot be replayed",
                    "Give the tables and rows that it expects as setup = FILE.");
            return Math.max(late, clock.seconds() - seconds);
        }

        /** Copies the scripts, and holds them before each transaction until that is due. */
        private void pace(OutputStream out, Stopwatch clock) throws IOException, InterruptedException {
            for (int i = 0; i < files.size(); i++) {
                try (InputStream in = new BufferedInputStream(Files.newInputStream(scripts.get(i)))) {
                    for (DueTransaction next : byFile.getOrDefault(files.get(i).toString(), List.of())) {
                        copyThrough(in, out, "\n" + EVENT_MARK + next.offset() + "\n");
                        out.flush();
                        late = Math.max(late, clock.await(next.seconds()));
                    }
                    in.transferTo(out);
                }
            }
        }

        @Override
        public void close() {
            client.close();
        }
    }

    /** In bytes, since each statement is in its own client's character set. */
    private static void copyThrough(InputStream in, OutputStream out, String mark) throws IOException {
        // The mark before this one ended with a line break.
        int matched = 1;
        while (matched < mark.length()) {
            int next = in.read();
            if (next < 0) {
                throw new EOFException("mysqlbinlog did not print the line '" + mark.strip() + "'");
            }
            out.write(next);
            matched = next == mark.charAt(matched) ? matched + 1 : next == '\n' ? 1 : 0;
        }
    }
}
