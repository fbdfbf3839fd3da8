package dev.baton.channel.control;

import dev.baton.applier.mysql.ServerAddress;
import dev.baton.applier.mysql.tls.SslMode;
import dev.baton.applier.mysql.tls.Tls;
import dev.baton.applier.support.AtomicFile;
import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Files;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
import java.util.EnumMap;
import java.util.Map;
import java.util.Properties;
import org.jspecify.annotations.Nullable;

/**
 * What a process tells the commands about its last try to store a folder's controls on the target.
 *
 * @param generation of the controls that it tried to store
 * @param failure empty if they are stored
 * @param target null if its account has a password, since no folder holds one
 */
public record ControlStoreResult(
        long generation, String failure, @Nullable ServerAddress target) {
    private static final String NAME = "control.receipt";
    private static final ControlStoreResult NONE = new ControlStoreResult(0, "", null);

    public ControlStoreResult {
        target = target != null && target.password().isEmpty() ? target : null;
    }

    /** One that cannot be understood counts as none. */
    public static ControlStoreResult read(Path folder) throws IOException {
        Properties values = new Properties();
        try (InputStream in = Files.newInputStream(folder.resolve(NAME))) {
            values.load(in);
            return new ControlStoreResult(
                    Long.parseLong(values.getProperty("generation")),
                    values.getProperty("failure", ""),
                    values.containsKey("host") ? addressIn(values) : null);
        } catch (NoSuchFileException | IllegalArgumentException e) {
            return NONE;
        }
    }

    private static ServerAddress addressIn(Properties values) {
        Map<Tls.Pem, Path> files = new EnumMap<>(Tls.Pem.class);
        for (Tls.Pem pem : Tls.Pem.values()) {
            if (values.containsKey(pem.name())) {
                files.put(pem, Path.of(values.getProperty(pem.name())));
            }
        }
        String mode = values.getProperty("ssl-mode");
        return new ServerAddress(
                        values.getProperty("host"),
                        Integer.parseInt(values.getProperty("port")),
                        values.getProperty("user", ""),
                        "")
                .withTls(new Tls("target", mode == null ? null : SslMode.valueOf(mode), files));
    }

    public static boolean isIn(Path folder) {
        return Files.exists(folder.resolve(NAME));
    }

    public void write(Path folder) throws IOException {
        Properties values = new Properties();
        values.setProperty("generation", Long.toString(generation));
        values.setProperty("failure", failure);
        if (target != null) {
            values.setProperty("host", target.host());
            values.setProperty("port", Integer.toString(target.port()));
            values.setProperty("user", target.user());
            target.tls()
                    .files()
                    .forEach((pem, file) ->
                            values.setProperty(pem.name(), file.toAbsolutePath().toString()));
            SslMode mode = target.tls().chosenMode();
            if (mode != null) {
                values.setProperty("ssl-mode", mode.name());
            }
        }
        synchronized (ControlStoreResult.class) {
            AtomicFile.write(folder.resolve(NAME), out -> values.store(out, null));
        }
    }
}
