package dev.baton.config;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.IOException;
import java.io.InputStream;
import java.nio.file.AccessDeniedException;
import java.nio.file.Files;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;

/** Reads the small files that options name. A pipe will do. */
public final class TextFile {
    /** Ends a complaint about an argument or a variable that {@linkplain #isGarbled is garbled}. */
    public static final String NOT_IN_LOCALE =
            " has characters that the locale lacks. Use UTF-8, and set LC_ALL=C.UTF-8.";

    static final String BOM = "\uFEFF";

    private static final int MAX_SIZE = 4 << 20;

    private TextFile() {}

    /**
     * The text, without a byte order mark. What is not UTF-8 shows as {@linkplain #isGarbled garbled}, since it may
     * stand in a comment.
     *
     * @throws IllegalArgumentException with a message that holds nothing of the content
     */
    public static String read(Path file) {
        String text = new String(readBytes(file), UTF_8);
        if (text.indexOf('\0') >= 0) {
            throw new IllegalArgumentException(notUtf8(file));
        }
        return text.startsWith(BOM) ? text.substring(1) : text;
    }

    /** @throws IllegalArgumentException with a message that holds nothing of the content */
    public static byte[] readBytes(Path file) {
        byte[] content;
        try (InputStream in = Files.newInputStream(file)) {
            content = in.readNBytes(MAX_SIZE + 1);
        } catch (NoSuchFileException e) {
            throw new IllegalArgumentException("there is no file " + file + ".", e);
        } catch (AccessDeniedException e) {
            throw new IllegalArgumentException("this user may not read " + file + ".", e);
        } catch (IOException e) {
            throw new IllegalArgumentException("cannot read " + file + ": " + e.getMessage() + ".", e);
        }
        if (content.length > MAX_SIZE) {
            throw new IllegalArgumentException(file + " is over the limit of 4 MB.");
        }
        return content;
    }

    /** Whether some of its bytes could not be decoded. */
    public static boolean isGarbled(String text) {
        return text.indexOf('\uFFFD') >= 0;
    }

    public static String notUtf8(Path file) {
        return file + " is not UTF-8 text. Save it as that.";
    }
}
