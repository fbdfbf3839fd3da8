package dev.baton.lab.sandbox;

import static java.nio.charset.StandardCharsets.US_ASCII;

import java.io.IOException;
import java.lang.ProcessBuilder.Redirect;
import java.nio.file.Path;
import java.util.List;

/**
 * A small process that kills a server and deletes its folder once its own input closes. The system closes that pipe
 * however the JVM ends, so this works after a kill -9 too, where no shutdown hook runs.
 */
final class CleanupProcess {
    private static final String SCRIPT = """
            trap '' HUP INT TERM
            pid=
            while read -r line; do pid=$line; done
            [ -z "$pid" ] || kill -9 "$pid"
            rm -rf "$1" || { sleep 1; rm -rf "$1"; }
            """;

    private final Process process;

    CleanupProcess(Path folder) throws IOException {
        process = Programs.withoutPasswords(
                        List.of("/bin/sh", "-c", SCRIPT, "baton-sandbox-cleanup", folder.toString()))
                .redirectOutput(Redirect.DISCARD)
                .redirectError(Redirect.DISCARD)
                .start();
    }

    /** Call {@link #unwatch} when the server has exited, since its process id may be reused. */
    void watch(Process server) {
        tell(Long.toString(server.pid()));
    }

    void unwatch() {
        tell("");
    }

    private void tell(String line) {
        try {
            process.getOutputStream().write((line + "\n").getBytes(US_ASCII));
            process.getOutputStream().flush();
        } catch (IOException e) {
            throw new SandboxException("The process that cleans up after a server has gone", e);
        }
    }

    void cleanUp() {
        try {
            process.getOutputStream().close();
        } catch (IOException e) {
            throw new SandboxException("Cannot clean up after a server", e);
        }
        process.onExit().join();
    }
}
