package dev.baton.channel.setup;

import dev.baton.applier.mysql.ServerAddress;
import dev.baton.applier.mysql.tls.SslMode;
import dev.baton.applier.mysql.tls.Tls;
import dev.baton.applier.mysql.tls.Tls.Pem;
import dev.baton.config.Option;
import dev.baton.config.Setting;
import dev.baton.config.Settings;
import dev.baton.config.TextFile;
import dev.baton.config.UsageException;
import dev.baton.config.Values;
import java.nio.file.Path;
import java.util.EnumMap;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import org.slf4j.LoggerFactory;

/** Completes a server's URL with its password and its TLS options. */
final class Logins {
    private final Settings settings;

    /** Each file is read once, since it may be a pipe. */
    private final Map<Path, String> passwords = new HashMap<>();

    private final Set<Tls> validated = new HashSet<>();

    Logins(Settings settings) {
        this.settings = settings;
    }

    /** @param side {@link Option#SOURCE} or {@link Option#TARGET} */
    synchronized ServerAddress complete(Option side, String channel, ServerAddress url) {
        String password = url.password().isEmpty() ? password(side, channel) : url.password();
        return url.withPassword(password).withTls(tls(side, channel));
    }

    private String password(Option side, String channel) {
        Setting file = settings.lastSetting(option(side, "PASSWORD_FILE"), channel);
        if (file != null && !file.value().isEmpty()) {
            return file.parse(name -> passwords.computeIfAbsent(Path.of(name), Logins::readPassword));
        }
        String shared = "BATON_" + side.name() + "_PASSWORD";
        String own = shared + "_" + channel.toUpperCase(Locale.ROOT).replace('-', '_');
        String variable = settings.environment().containsKey(own) ? own : shared;
        String password = settings.environment().getOrDefault(variable, "");
        if (TextFile.isGarbled(password)) {
            throw new UsageException(variable + TextFile.NOT_IN_LOCALE);
        }
        return password;
    }

    /** The line end and blank lines after it are the editor's. Spaces on its own line are the password's. */
    private static String readPassword(Path file) {
        String text = TextFile.read(file);
        if (TextFile.isGarbled(text)) {
            throw new IllegalArgumentException(TextFile.notUtf8(file));
        }
        int end = text.stripTrailing().length();
        while (end < text.length() && text.charAt(end) != '\n' && text.charAt(end) != '\r') {
            end++;
        }
        if (end == 0) {
            throw new IllegalArgumentException(file + " is empty. For an account with no password, leave this out.");
        }
        return text.substring(0, end);
    }

    private Tls tls(Option side, String channel) {
        Map<Pem, Path> files = new EnumMap<>(Pem.class);
        for (Pem kind : Pem.values()) {
            Setting file = settings.lastSetting(option(side, kind.name()), channel);
            if (file != null && !file.value().isEmpty()) {
                files.put(kind, file.parse(Path::of));
            }
        }
        Setting mode = settings.lastSetting(option(side, "SSL_MODE"), channel);
        Tls tls = new Tls(
                side.name().toLowerCase(Locale.ROOT),
                mode == null ? null : mode.parse(text -> Values.choice(text.replace('-', '_'), SslMode.values())),
                files);
        if (!tls.isDefault() && validated.add(tls)) {
            validate(tls);
        }
        return tls;
    }

    private static void validate(Tls tls) {
        try {
            tls.validate();
        } catch (IllegalArgumentException e) {
            throw new UsageException(Objects.requireNonNull(e.getMessage()));
        }
        for (Pem kind : List.of(Pem.SSL_CA, Pem.SSL_CRL)) {
            if (tls.files().containsKey(kind) && !tls.mode().verifies() && tls.mode() != SslMode.DISABLED) {
                LoggerFactory.getLogger(Logins.class)
                        .warn(
                                "{} has no effect: {}={} checks no certificate. Use VERIFY_CA or VERIFY_IDENTITY.",
                                tls.option(kind),
                                tls.modeOption(),
                                tls.mode());
            }
        }
    }

    private static Option option(Option side, String name) {
        return Option.valueOf(side.name() + "_" + name);
    }
}
