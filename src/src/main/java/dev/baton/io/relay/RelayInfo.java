package dev.baton.io.relay;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.baton.applier.binlog.SourceIdentity;
import dev.baton.applier.error.StopException;
import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Properties;
import org.jspecify.annotations.Nullable;

/**
 * What a relay folder says about itself.
 *
 * @param replicaId the server id to show the source when none is configured
 */
record RelayInfo(SourceIdentity source, long replicaId) {
    private static final int FORMAT = 1;

    /** Null if it is damaged. */
    static @Nullable RelayInfo read(Path file) throws IOException {
        try {
            Properties values = load(file);
            return new RelayInfo(
                    new SourceIdentity(values.getProperty("source-uuid", ""), number(values, "source-server-id")),
                    number(values, "replica-server-id"));
        } catch (IllegalArgumentException damaged) {
            return null;
        }
    }

    /** Stops only at a newer format. Whoever goes on to use a damaged or unreadable file reports that. */
    static void refuseNewer(Path file) {
        try {
            load(file);
        } catch (IOException | IllegalArgumentException e) {
            return;
        }
    }

    private static Properties load(Path file) throws IOException {
        Properties values = new Properties();
        try (InputStream in = Files.newInputStream(file)) {
            values.load(in);
        }
        long format = number(values, "format");
        if (format > FORMAT) {
            throw new StopException(
                    "The relay log in " + file.getParent() + " has format " + format
                            + ", but this baton knows only format " + FORMAT + ".",
                    "Use the newer baton that wrote it.");
        }
        return values;
    }

    private static long number(Properties values, String key) {
        return Long.parseLong(values.getProperty(key, ""));
    }

    byte[] encode() {
        return ("format=" + FORMAT
                        + "\nsource-uuid=" + source.uuid()
                        + "\nsource-server-id=" + source.serverId()
                        + "\nreplica-server-id=" + replicaId + "\n")
                .getBytes(UTF_8);
    }
}
