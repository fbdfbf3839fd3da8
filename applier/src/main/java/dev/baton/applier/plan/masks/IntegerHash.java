package dev.baton.applier.plan.masks;

import dev.baton.applier.binlog.ByteReader;
import dev.baton.applier.binlog.ByteSink;
import dev.baton.applier.plan.rules.MaskKey;
import java.nio.ByteBuffer;
import java.security.GeneralSecurityException;
import javax.crypto.Cipher;
import javax.crypto.ShortBufferException;
import javax.crypto.spec.SecretKeySpec;

/**
 * Maps integers one to one, where a true hash would soon give two rows one key. A value stays within its range, and the
 * ranges end where some integer type does. So the result fits every type that the value fits, and is the same in all.
 *
 * <p>A keyed Feistel network puts each range in a secret order, and a value becomes the next in that order, so none but 0 stays
 * as it was. Its round function is AES, under a key that the HMAC derives.
 */
final class IntegerHash implements ValueHash {
    private static final int ROUNDS = 10;

    /** The bits at which the ranges end. */
    private static final int[] POSITIVE = {7, 8, 15, 16, 23, 24, 31, 32, 63, 64};

    private static final int[] NEGATIVE = {7, 15, 23, 31, 63};

    private final boolean unsigned;
    private final Cipher cipher;
    private final ByteBuffer block = ByteBuffer.allocate(16);
    private final ByteBuffer encrypted = ByteBuffer.allocate(16);

    @SuppressWarnings("InsecureCryptoUsage") // It encrypts single blocks, as a keyed function.
    IntegerHash(boolean unsigned, MaskKey key) {
        this.unsigned = unsigned;
        try {
            cipher = Cipher.getInstance("AES/ECB/NoPadding");
            cipher.init(Cipher.ENCRYPT_MODE, new SecretKeySpec(key.derive("integer"), "AES"));
        } catch (GeneralSecurityException e) {
            throw new IllegalStateException("Every Java platform has AES", e);
        }
    }

    @Override
    public void write(byte[] bytes, int start, int end, ByteSink out) {
        int length = end - start;
        long value = unsigned
                ? ByteReader.littleEndian(bytes, start, length)
                : ByteReader.signedLittleEndian(bytes, start, length);
        out.littleEndian(value < 0 && !unsigned ? ~map(~value, true) : map(value, false), length);
    }

    /** All numbers here are unsigned. */
    private long map(long value, boolean negative) {
        if (value == 0 && !negative) {
            return 0;
        }
        int[] ends = negative ? NEGATIVE : POSITIVE;
        int range = 0;
        while (Long.SIZE - Long.numberOfLeadingZeros(value) > ends[range]) {
            range++;
        }
        long first = range > 0 ? 1L << ends[range - 1] : negative ? 0 : 1;
        long last = (-1L >>> (Long.SIZE - ends[range])) - first;
        block.put(0, (byte) (negative ? ~range : range));
        long place = permute(value - first, last, true);
        return first + permute(place == last ? 0 : place + 1, last, false);
    }

    /** Permutes the numbers up to {@code last}, by running the network over their bits until the result is one of them. */
    private long permute(long value, long last, boolean forwards) {
        int bits = Long.SIZE - Long.numberOfLeadingZeros(last);
        int lowBits = bits / 2;
        long lowMask = (1L << lowBits) - 1;
        long highMask = (1L << (bits - lowBits)) - 1;
        long low = value & lowMask;
        long high = value >>> lowBits;
        do {
            for (int i = 0; i < ROUNDS; i++) {
                int round = forwards ? i : ROUNDS - 1 - i;
                int sign = forwards ? 1 : -1;
                if (round % 2 == 0) {
                    low = (low + sign * mix(round, high)) & lowMask;
                } else {
                    high = (high + sign * mix(round, low)) & highMask;
                }
            }
        } while ((high << lowBits | low) > last);
        return high << lowBits | low;
    }

    private long mix(int round, long half) {
        block.put(1, (byte) round).putLong(Long.BYTES, half);
        try {
            cipher.update(block.array(), 0, block.capacity(), encrypted.array());
        } catch (ShortBufferException e) {
            throw new IllegalStateException(e);
        }
        return encrypted.getLong(0);
    }
}
