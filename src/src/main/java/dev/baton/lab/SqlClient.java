package dev.baton.lab;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.baton.applier.error.StopException;
import dev.baton.lab.sandbox.Programs;
import dev.baton.lab.sandbox.Sandbox;
import java.io.IOException;
import java.io.OutputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;

/** MySQL's command-line client on a throwaway server. It stops at the first statement that fails. */
final class SqlClient implements AutoCloseable {
    private static final int MAX_COMPLAINT = 500;

    private final Process process;
    private final Path complaints;

    SqlClient(Sandbox server, Path scratch) throws IOException {
        complaints = Files.createTempFile(scratch, "client", ".err");
        process = Programs.withoutPasswords(List.of(
                        server.installation().program("mysql").toString(),
                        "--no-defaults",
                        "--protocol=tcp",
                        "--host=" + Sandbox.HOST,
                        "--port=" + server.port(),
                        "--user=root",
                        "--skip-password",
                        "--ssl-mode=DISABLED",
                        "--default-character-set=utf8mb4",
                        "--max-allowed-packet=1G",
                        "--local-infile=1",
                        // Also turns off the client's own commands, such as the one that starts a shell.
                        "--binary-mode"))
                .redirectOutput(ProcessBuilder.Redirect.DISCARD)
                .redirectError(complaints.toFile())
                .start();
    }

    /** Writes statements for the client to run. */
    interface Script {
        void writeTo(OutputStream input) throws IOException, InterruptedException;
    }

    /** Returns when all has run, and stops with the client's complaint if it has one. A client runs one script. */
    void run(Script script, String failure, String remedy) throws IOException, InterruptedException {
        IOException broken = null;
        try (OutputStream input = process.getOutputStream()) {
            script.writeTo(input);
        } catch (IOException e) {
            // If the client has quit, it knows better why.
            broken = e;
        }
        if (process.waitFor() != 0) {
            String text = new String(Files.readAllBytes(complaints), UTF_8);
            String last = text.substring(text.lastIndexOf("\nERROR ") + 1).strip();
            throw new StopException(failure + ": " + last.substring(0, Math.min(last.length(), MAX_COMPLAINT)), remedy);
        } else if (broken != null) {
            throw broken;
        }
    }

    @Override
    public void close() {
        process.destroyForcibly();
    }
}
