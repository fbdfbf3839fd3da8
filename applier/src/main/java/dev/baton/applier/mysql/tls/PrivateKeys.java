package dev.baton.applier.mysql.tls;

import dev.baton.applier.binlog.ByteSink;
import java.security.GeneralSecurityException;
import java.security.KeyFactory;
import java.security.PrivateKey;
import java.security.PublicKey;
import java.security.Signature;
import java.security.spec.PKCS8EncodedKeySpec;
import java.util.Arrays;
import org.jspecify.annotations.Nullable;

/** Decodes a certificate's private key, also from the older forms that mysqld writes and the JDK does not read. */
final class PrivateKeys {
    private static final int SEQUENCE = 0x30;
    private static final int OCTET_STRING = 0x04;
    private static final byte[] VERSION_0 = {0x02, 1, 0};
    private static final int LONG_LENGTH = 0x80;

    private PrivateKeys() {}

    /**
     * Null unless the bytes are the other half of the public key.
     *
     * @param legacy whether they are in the form of PKCS #1 or SEC 1, not PKCS #8
     */
    static @Nullable PrivateKey matching(PublicKey publicKey, byte[] der, boolean legacy) {
        String algorithm = publicKey.getAlgorithm();
        try {
            PrivateKey key = KeyFactory.getInstance(algorithm)
                    .generatePrivate(new PKCS8EncodedKeySpec(legacy ? toPkcs8(der, publicKey) : der));
            Signature proof = Signature.getInstance(
                    switch (algorithm) {
                        case "RSA" -> "SHA256withRSA";
                        case "EC" -> "SHA256withECDSA";
                        default -> algorithm;
                    });
            proof.initSign(key);
            byte[] signature = proof.sign();
            proof.initVerify(publicKey);
            return proof.verify(signature) ? key : null;
        } catch (GeneralSecurityException e) {
            return null;
        }
    }

    /** PKCS #8 is the older form behind an algorithm identifier, which is also what a public key starts with. */
    private static byte[] toPkcs8(byte[] legacy, PublicKey publicKey) {
        byte[] info = publicKey.getEncoded();
        int start = 2 + ((info[1] & LONG_LENGTH) == 0 ? 0 : info[1] & 0x7F);
        byte[] identifier = Arrays.copyOfRange(info, start, start + 2 + info[start + 1]);
        ByteSink fields = new ByteSink().bytes(VERSION_0).bytes(identifier).bytes(element(OCTET_STRING, legacy));
        return element(SEQUENCE, fields.toArray());
    }

    private static byte[] element(int tag, byte[] content) {
        ByteSink out = new ByteSink().u8(tag);
        if (content.length > 0xFF) {
            out.u8(LONG_LENGTH + 2).u8(content.length >> 8);
        } else if (content.length >= LONG_LENGTH) {
            out.u8(LONG_LENGTH + 1);
        }
        return out.u8(content.length).bytes(content).toArray();
    }
}
