package dev.baton.applier.mysql.tls;

import static java.nio.charset.StandardCharsets.ISO_8859_1;

import dev.baton.applier.mysql.tls.Tls.Pem;
import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.security.GeneralSecurityException;
import java.security.KeyFactory;
import java.security.KeyStore;
import java.security.PrivateKey;
import java.security.cert.CRL;
import java.security.cert.CertificateExpiredException;
import java.security.cert.CertificateFactory;
import java.security.cert.CertificateNotYetValidException;
import java.security.cert.X509Certificate;
import java.security.spec.X509EncodedKeySpec;
import java.util.ArrayList;
import java.util.Base64;
import java.util.List;
import java.util.Objects;
import javax.net.ssl.KeyManager;
import javax.net.ssl.KeyManagerFactory;
import javax.net.ssl.SSLException;
import org.jspecify.annotations.Nullable;

/** Reads certificates and keys as OpenSSL and mysqld write them. One file may hold several, with any text between. */
final class PemFiles {
    /** Twenty times a system's whole bundle of CAs. */
    private static final int MAX_SIZE = 4 << 20;

    private static final char[] NO_PASSWORD = {};

    /** Its message names the option at fault, and says what to do. */
    static final class Unusable extends SSLException {
        private static final long serialVersionUID = 1L;

        Unusable(String message) {
            super(message);
        }
    }

    private interface Decoder<T> {
        T decode(byte[] der) throws GeneralSecurityException;
    }

    private final Tls tls;

    PemFiles(Tls tls) {
        this.tls = tls;
    }

    /** JKS, since the default type spends 10,000 rounds of hashing on each key, though it stays in memory. */
    static KeyStore emptyStore() throws GeneralSecurityException, IOException {
        KeyStore store = KeyStore.getInstance("JKS");
        store.load(null, null);
        return store;
    }

    /** Why the certificate is not valid now, or null if it is. */
    static @Nullable String whyNotValid(X509Certificate certificate) {
        try {
            certificate.checkValidity();
            return null;
        } catch (CertificateNotYetValidException e) {
            return "is not valid before " + certificate.getNotBefore().toInstant();
        } catch (CertificateExpiredException e) {
            return "expired at " + certificate.getNotAfter().toInstant();
        }
    }

    List<X509Certificate> certificates(Pem file) throws Unusable {
        return blocks(file, "CERTIFICATE", der -> (X509Certificate)
                CertificateFactory.getInstance("X.509").generateCertificate(new ByteArrayInputStream(der)));
    }

    List<CRL> revocations() throws Unusable {
        return blocks(
                Pem.SSL_CRL,
                "X509 CRL",
                der -> CertificateFactory.getInstance("X.509").generateCRL(new ByteArrayInputStream(der)));
    }

    String publicKey() throws Unusable {
        byte[] key = blocks(
                        Pem.PUBLIC_KEY_PATH,
                        "PUBLIC KEY",
                        der -> KeyFactory.getInstance("RSA")
                                .generatePublic(new X509EncodedKeySpec(der))
                                .getEncoded())
                .get(0);
        return "-----BEGIN PUBLIC KEY-----\n" + Base64.getEncoder().encodeToString(key)
                + "\n-----END PUBLIC KEY-----\n";
    }

    /** baton's own certificate and key, if it has any. As in MySQL, one file given for either may hold both. */
    KeyManager[] clientKeys() throws Unusable {
        boolean hasCertificate = tls.files().containsKey(Pem.SSL_CERT);
        boolean hasKey = tls.files().containsKey(Pem.SSL_KEY);
        if (!tls.showsCertificate()) {
            return new KeyManager[0];
        }
        Pem certificateFile = hasCertificate ? Pem.SSL_CERT : Pem.SSL_KEY;
        Pem keyFile = hasKey ? Pem.SSL_KEY : Pem.SSL_CERT;
        if (!hasKey && !text(keyFile).contains("PRIVATE KEY-----")) {
            throw unusable(keyFile, "holds no private key. Give that as " + tls.option(Pem.SSL_KEY));
        }
        if (!hasCertificate && !text(keyFile).contains("CERTIFICATE-----")) {
            throw unusable(keyFile, "holds no certificate. Give that as " + tls.option(Pem.SSL_CERT));
        }
        List<X509Certificate> chain = certificates(certificateFile);
        String invalid = whyNotValid(chain.get(0));
        if (invalid != null) {
            throw unusable(certificateFile, invalid + ". Renew it, or check this machine's clock");
        }
        PrivateKey key = privateKey(keyFile, chain.get(0));
        try {
            KeyStore store = emptyStore();
            store.setKeyEntry("client", key, NO_PASSWORD, chain.toArray(X509Certificate[]::new));
            KeyManagerFactory factory = KeyManagerFactory.getInstance("SunX509");
            factory.init(store, NO_PASSWORD);
            return factory.getKeyManagers();
        } catch (GeneralSecurityException | IOException e) {
            throw unusable(certificateFile, "cannot be used: " + e.getMessage());
        }
    }

    private PrivateKey privateKey(Pem file, X509Certificate certificate) throws Unusable {
        String text = text(file);
        if (text.contains("BEGIN ENCRYPTED") || text.contains("4,ENCRYPTED")) {
            throw unusable(file, "has a passphrase. Remove that with: openssl pkey -in FILE -out NEW_FILE");
        }
        String legacy = certificate.getPublicKey().getAlgorithm() + " PRIVATE KEY";
        boolean isLegacy = text.contains("BEGIN " + legacy);
        PrivateKey key = null;
        if (isLegacy || !text.matches("(?s).*BEGIN \\w+ PRIVATE KEY.*")) {
            byte[] der = blocks(file, isLegacy ? legacy : "PRIVATE KEY", bytes -> bytes)
                    .get(0);
            key = PrivateKeys.matching(certificate.getPublicKey(), der, isLegacy);
        }
        if (key == null) {
            throw unusable(file, "is not the key of the certificate '" + certificate.getSubjectX500Principal() + "'");
        }
        return key;
    }

    private <T> List<T> blocks(Pem file, String label, Decoder<T> decoder) throws Unusable {
        String text = text(file);
        String begin = "-----BEGIN " + label + "-----";
        List<T> blocks = new ArrayList<>();
        int start = text.indexOf(begin);
        while (start >= 0) {
            int end = text.indexOf("-----END " + label + "-----", start + begin.length());
            if (end < 0) {
                throw unusable(file, "is cut off: it lacks the END line of a " + label);
            }
            try {
                blocks.add(decoder.decode(Base64.getMimeDecoder().decode(text.substring(start + begin.length(), end))));
            } catch (GeneralSecurityException | IllegalArgumentException e) {
                throw unusable(file, "holds a damaged " + label + ". Copy it again");
            }
            start = text.indexOf(begin, end);
        }
        if (blocks.isEmpty()) {
            throw unusable(file, "has no line " + begin + ". Give a PEM file that does");
        }
        return blocks;
    }

    private String text(Pem file) throws Unusable {
        Path path = Objects.requireNonNull(tls.files().get(file));
        if (!Files.isRegularFile(path)) {
            throw unusable(file, "is no file");
        }
        byte[] content;
        try (InputStream in = Files.newInputStream(path)) {
            content = in.readNBytes(MAX_SIZE + 1);
        } catch (IOException e) {
            throw unusable(file, "cannot be read. Check its owner and mode");
        }
        if (content.length > MAX_SIZE) {
            throw unusable(file, "is over 4 MB, too large for a PEM file");
        }
        return new String(content, ISO_8859_1);
    }

    private Unusable unusable(Pem file, String fault) {
        return new Unusable(tls.option(file) + ": " + tls.files().get(file) + " " + fault + ".");
    }
}
