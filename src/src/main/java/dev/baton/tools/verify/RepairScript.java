package dev.baton.tools.verify;

import dev.baton.applier.write.rows.sql.RepairSql;
import java.io.Closeable;
import java.io.IOException;
import java.io.PrintWriter;
import java.io.Reader;
import java.io.UncheckedIOException;
import java.io.Writer;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;

/**
 * Prints repairing statements as one transaction. Deletes come first and inserts last, so that a unique value is free
 * before it is taken. The later ones wait in files, which only the owner can read.
 */
public final class RepairScript implements Closeable {
    private final PrintWriter out;
    private final Path updatesFile = Files.createTempFile("baton-updates-", ".sql");
    private final Path insertsFile = Files.createTempFile("baton-inserts-", ".sql");
    private final Writer updates = Files.newBufferedWriter(updatesFile);
    private final Writer inserts = Files.newBufferedWriter(insertsFile);
    private boolean begun;

    public RepairScript(PrintWriter out) throws IOException {
        this.out = out;
    }

    void add(VerifyReport.Kind kind, String statement, long times) {
        Writer to = switch (kind) {
            case EXTRA -> out;
            case CHANGED -> updates;
            case MISSING -> inserts;
        };
        if (!begun) {
            out.println(RepairSql.PREAMBLE + "\nSTART TRANSACTION;");
            begun = true;
        }
        try {
            for (long i = 0; i < times; i++) {
                to.write(statement + "\n");
            }
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    /** Without this the output ends before its COMMIT, and so changes nothing. */
    public void finish() throws IOException {
        updates.flush();
        inserts.flush();
        for (Path file : List.of(updatesFile, insertsFile)) {
            try (Reader held = Files.newBufferedReader(file)) {
                held.transferTo(out);
            }
        }
        out.print(begun ? "COMMIT;\n" : "");
    }

    @Override
    public void close() throws IOException {
        try (updates;
                inserts) {
            Files.delete(updatesFile);
            Files.delete(insertsFile);
        }
    }
}
