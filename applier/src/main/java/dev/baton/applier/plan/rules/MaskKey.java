package dev.baton.applier.plan.rules;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.baton.applier.support.Api;
import java.security.GeneralSecurityException;
import java.util.HexFormat;
import javax.crypto.Mac;
import javax.crypto.spec.SecretKeySpec;

/** The secret of {@code --mask-key-file}. It is never stored or printed. */
@Api
public final class MaskKey {
    private static final int SHORTEST = 16;
    private static final String ALGORITHM = "HmacSHA256";

    private final SecretKeySpec secret;

    /**
     * @param content of the file; line ends after the key do not count
     * @throws IllegalArgumentException if the key is short enough to be guessed
     */
    @Api
    public MaskKey(byte[] content) {
        int length = content.length;
        while (length > 0 && (content[length - 1] == '\n' || content[length - 1] == '\r')) {
            length--;
        }
        if (length < SHORTEST) {
            throw new IllegalArgumentException("the key is too short: it needs at least " + SHORTEST
                    + " bytes. Make one with: openssl rand -hex 32");
        }
        secret = new SecretKeySpec(content, 0, length, ALGORITHM);
    }

    /** An HMAC under a key of its own for each purpose, so that no result of one tells anything about another. */
    public Mac mac(String purpose) {
        return mac(new SecretKeySpec(derive(purpose), ALGORITHM));
    }

    /** 32 bytes that depend on the key and the purpose. */
    public byte[] derive(String purpose) {
        return mac(secret).doFinal(purpose.getBytes(UTF_8));
    }

    /** Tells this key from others. The key cannot be worked out from it. */
    public String fingerprint() {
        return HexFormat.of().formatHex(derive("fingerprint"), 0, 8);
    }

    private static Mac mac(SecretKeySpec key) {
        try {
            Mac mac = Mac.getInstance(ALGORITHM);
            mac.init(key);
            return mac;
        } catch (GeneralSecurityException e) {
            throw new IllegalStateException("Every Java platform has " + ALGORITHM, e);
        }
    }
}
