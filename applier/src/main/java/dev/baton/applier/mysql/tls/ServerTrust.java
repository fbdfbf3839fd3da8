package dev.baton.applier.mysql.tls;

import dev.baton.applier.mysql.tls.Tls.Pem;
import java.io.IOException;
import java.security.GeneralSecurityException;
import java.security.KeyStore;
import java.security.cert.CRL;
import java.security.cert.CertificateException;
import java.security.cert.X509Certificate;
import java.util.Collection;
import java.util.List;
import javax.net.ssl.SSLException;
import javax.net.ssl.TrustManagerFactory;
import javax.net.ssl.X509TrustManager;
import org.jspecify.annotations.Nullable;

/** Judges a server's certificate by the CA file alone. The JDK checks the host name afterwards, if asked to. */
final class ServerTrust implements X509TrustManager {
    /** Its message and its remedy are for the operator. */
    static final class Refusal extends CertificateException {
        private static final long serialVersionUID = 1L;

        final String remedy;

        Refusal(X509Certificate certificate, String fault, String remedy) {
            super("its certificate '" + certificate.getSubjectX500Principal() + "' " + fault);
            this.remedy = remedy;
        }
    }

    private final Tls tls;

    /** Null in the modes that take any certificate, as servers make their own. */
    private final @Nullable X509TrustManager authorities;

    private final Collection<? extends CRL> revocations;

    ServerTrust(Tls tls) throws SSLException {
        this.tls = tls;
        boolean verifies = tls.mode().verifies();
        if (verifies && !tls.files().containsKey(Pem.SSL_CA)) {
            throw new PemFiles.Unusable(tls.modeOption() + "=" + tls.mode() + " needs " + tls.option(Pem.SSL_CA)
                    + ", the certificate of the CA that signed the server's.");
        }
        PemFiles files = new PemFiles(tls);
        authorities = verifies ? trusting(files.certificates(Pem.SSL_CA)) : null;
        revocations = verifies && tls.files().containsKey(Pem.SSL_CRL) ? files.revocations() : List.of();
    }

    private static X509TrustManager trusting(List<X509Certificate> certificates) throws SSLException {
        try {
            KeyStore store = PemFiles.emptyStore();
            for (X509Certificate certificate : certificates) {
                store.setCertificateEntry("ca" + store.size(), certificate);
            }
            TrustManagerFactory factory = TrustManagerFactory.getInstance("PKIX");
            factory.init(store);
            return (X509TrustManager) factory.getTrustManagers()[0];
        } catch (GeneralSecurityException | IOException e) {
            throw new SSLException(e);
        }
    }

    @Override
    public void checkServerTrusted(X509Certificate[] chain, String authType) throws CertificateException {
        if (authorities == null) {
            return;
        }
        X509Certificate server = chain[0];
        String invalid = PemFiles.whyNotValid(server);
        if (invalid != null) {
            throw new Refusal(server, invalid, "Renew it on the server, or check this machine's clock.");
        }
        try {
            authorities.checkServerTrusted(chain, authType);
        } catch (CertificateException e) {
            throw new Refusal(
                    server,
                    "is not vouched for by " + tls.files().get(Pem.SSL_CA) + " ("
                            + TlsFailures.root(e).getMessage() + ")",
                    "It was issued by '" + server.getIssuerX500Principal() + "'. Give that CA's certificate as "
                            + tls.option(Pem.SSL_CA) + ".");
        }
        for (X509Certificate link : chain) {
            if (revocations.stream().anyMatch(list -> list.isRevoked(link))) {
                throw new Refusal(link, "is revoked in " + tls.files().get(Pem.SSL_CRL), "Give the server a new one.");
            }
        }
    }

    @Override
    public void checkClientTrusted(X509Certificate[] chain, String authType) throws CertificateException {
        throw new CertificateException("baton is the client");
    }

    @Override
    public X509Certificate[] getAcceptedIssuers() {
        return authorities == null ? new X509Certificate[0] : authorities.getAcceptedIssuers();
    }
}
