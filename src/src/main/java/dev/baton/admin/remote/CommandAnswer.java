package dev.baton.admin.remote;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.security.GeneralSecurityException;
import java.security.KeyFactory;
import java.security.KeyPair;
import java.security.KeyPairGenerator;
import java.security.MessageDigest;
import java.security.spec.X509EncodedKeySpec;
import java.util.Base64;
import javax.crypto.Cipher;
import javax.crypto.KeyAgreement;
import javax.crypto.spec.GCMParameterSpec;
import javax.crypto.spec.SecretKeySpec;

/**
 * What a command has printed on a worker. A stop's message can quote what the rules keep from the target, so the answer
 * passes through the target's table and binary log encrypted, for a key that only the sending process has.
 */
record CommandAnswer(int exitStatus, String out, String err) {
    private static final String CURVE = "X25519";
    private static final int TAG_BITS = 128;
    private static final int NONCE_BYTES = 12;

    static KeyPair newKeys() {
        try {
            return KeyPairGenerator.getInstance(CURVE).generateKeyPair();
        } catch (GeneralSecurityException e) {
            throw new IllegalStateException(e);
        }
    }

    static String publicKeyOf(KeyPair keys) {
        return Base64.getEncoder().encodeToString(keys.getPublic().getEncoded());
    }

    String encryptFor(String publicKey) throws GeneralSecurityException {
        KeyPair own = newKeys();
        byte[] plain = (exitStatus + " " + out.length() + " " + out + err).getBytes(UTF_8);
        byte[] encrypted = cipher(Cipher.ENCRYPT_MODE, own, publicKey).doFinal(plain);
        return publicKeyOf(own) + " " + Base64.getEncoder().encodeToString(encrypted);
    }

    static CommandAnswer decrypt(String text, KeyPair own) throws GeneralSecurityException {
        int space = text.indexOf(' ');
        if (space < 0) {
            throw new GeneralSecurityException("it holds no key");
        }
        byte[] plain = cipher(Cipher.DECRYPT_MODE, own, text.substring(0, space))
                .doFinal(Base64.getDecoder().decode(text.substring(space + 1)));
        String[] parts = new String(plain, UTF_8).split(" ", 3);
        int outLength = Integer.parseInt(parts[1]);
        return new CommandAnswer(
                Integer.parseInt(parts[0]), parts[2].substring(0, outLength), parts[2].substring(outLength));
    }

    private static Cipher cipher(int mode, KeyPair own, String otherKey) throws GeneralSecurityException {
        KeyAgreement agreement = KeyAgreement.getInstance(CURVE);
        agreement.init(own.getPrivate());
        agreement.doPhase(
                KeyFactory.getInstance(CURVE)
                        .generatePublic(
                                new X509EncodedKeySpec(Base64.getDecoder().decode(otherKey))),
                true);
        byte[] key = MessageDigest.getInstance("SHA-256").digest(agreement.generateSecret());
        Cipher cipher = Cipher.getInstance("AES/GCM/NoPadding");
        // Each answer has a key of its own, so the nonce need not vary.
        cipher.init(mode, new SecretKeySpec(key, "AES"), new GCMParameterSpec(TAG_BITS, new byte[NONCE_BYTES]));
        return cipher;
    }
}
