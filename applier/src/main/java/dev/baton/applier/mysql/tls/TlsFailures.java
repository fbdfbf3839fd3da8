package dev.baton.applier.mysql.tls;

import dev.baton.applier.error.StopException;
import dev.baton.applier.mysql.tls.Tls.Pem;
import java.io.IOException;
import java.security.cert.CertificateException;
import javax.net.ssl.SSLException;
import javax.net.ssl.SSLHandshakeException;
import org.jspecify.annotations.Nullable;

/** Words the failures of a login that come from its protection, for both protocols. No retry cures these. */
public final class TlsFailures {
    public static final int TLS_FAILED = 2026;
    public static final int PLUGIN_FAILED = 2061;
    public static final int TLS_DEMANDED = 3159;

    private final Tls tls;
    private final String server;

    public TlsFailures(Tls tls, String server) {
        this.tls = tls;
        this.server = server;
    }

    public StopException notOffered() {
        return new StopException(
                TLS_FAILED,
                server + " offers no TLS, which " + tls.modeOption() + "=" + tls.mode() + " demands.",
                "Give the server a certificate with ssl_cert and ssl_key, or allow a plain connection with "
                        + tls.modeOption() + "=DISABLED. For any host but loopback, the default is REQUIRED.");
    }

    public StopException clearPassword() {
        return new StopException(
                PLUGIN_FAILED,
                server + " asks for the password in the clear, and the connection has no TLS.",
                "Use TLS, or an account with caching_sha2_password.");
    }

    /**
     * Returns if the failure has another cause, or may pass.
     *
     * @param errorNumber the server's, if it gave one
     */
    public void throwIfPermanent(Exception failure, int errorNumber) {
        if (errorNumber == TLS_DEMANDED) {
            throw new StopException(
                    TLS_DEMANDED,
                    server + " takes only connections with TLS, as it has require_secure_transport=ON.",
                    "Set " + tls.modeOption() + " to REQUIRED or stricter.");
        }
        for (Throwable cause = failure; cause != null; cause = cause.getCause()) {
            StopException stop = explain(cause);
            if (stop != null) {
                throw stop.causedBy(failure);
            }
        }
    }

    private @Nullable StopException explain(Throwable failure) {
        // The JDK starts some messages with the name of an alert.
        String message = String.valueOf(failure.getMessage()).replaceFirst("^\\(\\w+\\) ", "");
        Throwable cause = failure.getCause();
        if (failure instanceof PemFiles.Unusable) {
            return new StopException(TLS_FAILED, "Cannot set up TLS for " + server + ".", message);
        } else if (cause instanceof ServerTrust.Refusal refusal) {
            return failed(String.valueOf(refusal.getMessage()), refusal.remedy);
        } else if (failure instanceof SSLException && cause instanceof CertificateException) {
            return unfitCertificate(message);
        } else if (failure instanceof SSLException && message.matches(".*fatal alert: .*(cert|unknown_ca|decrypt).*")) {
            return failed(
                    "it refuses baton's certificate (" + message + ")",
                    "Give a " + tls.option(Pem.SSL_CERT) + " that the server's ssl_ca has signed.");
        } else if (failure instanceof SSLHandshakeException && !isCutOff(failure)) {
            return failed(
                    message, "baton speaks TLS 1.2 and 1.3. Check the server's tls_version, ciphers and certificate.");
        } else if (message.startsWith("SSL Connection required, but not provided")) {
            return notOffered();
        } else if (message.contains("Data must not be longer than")) {
            return new StopException(
                    PLUGIN_FAILED,
                    "The password is too long for the RSA key of " + server + ", and the connection has no TLS.",
                    "Use TLS, or a password of up to 200 bytes.");
        }
        return message.startsWith("SSL connection required for plugin") ? clearPassword() : null;
    }

    private static boolean isCutOff(Throwable failure) {
        return failure.getCause() instanceof IOException
                || String.valueOf(failure.getMessage()).matches(".*(Remote host terminated|close_notify).*");
    }

    /** What the JDK checks after {@link ServerTrust}: the host name, and the strength of the algorithms. */
    private StopException unfitCertificate(String message) {
        return message.contains("algorithm constraints")
                ? failed(message, "Give the server a certificate with a longer key or a stronger signature.")
                : failed(
                        "its certificate is not for this host (" + message.replaceFirst("\\.$", "") + ")",
                        "Use a host name that the certificate lists, or " + tls.modeOption()
                                + "=VERIFY_CA. Those that mysqld makes for itself list none.");
    }

    private StopException failed(String why, String remedy) {
        return new StopException(TLS_FAILED, "TLS with " + server + " failed: " + why + ".", remedy);
    }

    static Throwable root(Throwable failure) {
        Throwable cause = failure.getCause();
        return cause == null ? failure : root(cause);
    }
}
