package dev.baton.applier.mysql.tls;

import dev.baton.applier.support.Api;
import java.io.IOException;
import java.net.Socket;
import java.nio.file.Path;
import java.security.GeneralSecurityException;
import java.util.EnumMap;
import java.util.Locale;
import java.util.Map;
import java.util.Properties;
import javax.net.ssl.SSLContext;
import javax.net.ssl.SSLException;
import javax.net.ssl.SSLParameters;
import javax.net.ssl.SSLSocket;
import javax.net.ssl.TrustManager;
import org.jspecify.annotations.Nullable;

/**
 * How connections to one server are protected. The files are read for each connection, so that renewed certificates
 * need no restart.
 *
 * @param side "source" or "target", by which messages name the options
 * @param chosenMode null leaves the choice to baton
 */
@Api
public record Tls(String side, @Nullable SslMode chosenMode, Map<Pem, Path> files) {
    public static final Tls DEFAULT = new Tls("", null, Map.of());

    private static final String PROPERTY = "baton.tls.";

    /** The PEM files that MySQL's clients take, by the names of their options. */
    @Api
    public enum Pem {
        SSL_CA,
        SSL_CRL,
        SSL_CERT,
        SSL_KEY,
        /** The server's RSA key, under which a password is sent where there is no TLS. */
        PUBLIC_KEY_PATH
    }

    @Api
    public Tls {
        files = Map.copyOf(files);
    }

    /** As in MySQL's clients, a CA alone asks for verification. */
    public SslMode mode() {
        if (chosenMode != null) {
            return chosenMode;
        }
        return files.containsKey(Pem.SSL_CA) ? SslMode.VERIFY_CA : SslMode.PREFERRED;
    }

    /** Whether the operator has said nothing about it. */
    public boolean isDefault() {
        return chosenMode == null && files.isEmpty();
    }

    public Tls withMode(SslMode mode) {
        return new Tls(side, mode, files);
    }

    /**
     * Reads the files that a connection would.
     *
     * @throws IllegalArgumentException naming the option at fault
     */
    public void validate() {
        try {
            if (mode() != SslMode.DISABLED && !isDefault()) {
                new ServerTrust(this);
                new PemFiles(this).clientKeys();
            }
            serverKey();
        } catch (SSLException e) {
            throw new IllegalArgumentException(e.getMessage(), e);
        }
    }

    /** The server's RSA key as PEM text, or null if the server is to be asked for it. */
    public @Nullable String serverKey() throws SSLException {
        return files.containsKey(Pem.PUBLIC_KEY_PATH) ? new PemFiles(this).publicKey() : null;
    }

    /** A socket to connect, and then perhaps to {@link #encrypt}. */
    public Socket newSocket() {
        return showsCertificate() ? new AlertSocket() : new Socket();
    }

    boolean showsCertificate() {
        return files.containsKey(Pem.SSL_CERT) || files.containsKey(Pem.SSL_KEY);
    }

    /** For a connection whose server has been asked for TLS. Its handshake will check the server as the mode says. */
    public SSLSocket encrypt(Socket plain, String host, int port) throws IOException {
        SSLContext context;
        try {
            context = SSLContext.getInstance("TLS");
            context.init(new PemFiles(this).clientKeys(), new TrustManager[] {new ServerTrust(this)}, null);
        } catch (GeneralSecurityException e) {
            throw new SSLException(e);
        }
        SSLSocket socket = (SSLSocket) context.getSocketFactory().createSocket(plain, host, port, true);
        if (mode() == SslMode.VERIFY_IDENTITY) {
            SSLParameters parameters = socket.getSSLParameters();
            parameters.setEndpointIdentificationAlgorithm("HTTPS");
            socket.setSSLParameters(parameters);
        }

        return socket;
    }

    /** Has Connector/J ask for TLS as the mode says, and leave the handshake to {@link #encrypt}. */
    public void configure(Properties driver) {
        driver.setProperty("sslMode", (mode().verifies() ? SslMode.REQUIRED : mode()).name());
        driver.setProperty(PROPERTY + "side", side);
        driver.setProperty(PROPERTY + "mode", mode().name());
        files.forEach((kind, file) -> driver.setProperty(PROPERTY + kind, file.toString()));
        Path serverKey = files.get(Pem.PUBLIC_KEY_PATH);
        if (serverKey == null) {
            driver.setProperty("allowPublicKeyRetrieval", "true");
        } else {
            driver.setProperty("serverRSAPublicKeyFile", serverKey.toString());
        }
    }

    /** The reverse of {@link #configure}: the driver passes on nothing but text. */
    public static Tls of(Properties driver) {
        Map<Pem, Path> files = new EnumMap<>(Pem.class);
        for (Pem kind : Pem.values()) {
            String file = driver.getProperty(PROPERTY + kind);
            if (file != null) {
                files.put(kind, Path.of(file));
            }
        }
        return new Tls(
                driver.getProperty(PROPERTY + "side"), SslMode.valueOf(driver.getProperty(PROPERTY + "mode")), files);
    }

    /** Such as {@code --source-ssl-ca}. */
    public String option(Pem file) {
        return option(file.name().toLowerCase(Locale.ROOT).replace('_', '-'));
    }

    public String modeOption() {
        return option("ssl-mode");
    }

    private String option(String name) {
        return side.isEmpty() ? name : "--" + side + "-" + name;
    }
}
