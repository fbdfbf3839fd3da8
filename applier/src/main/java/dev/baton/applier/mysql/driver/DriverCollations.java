package dev.baton.applier.mysql.driver;

import com.mysql.cj.CharsetMapping;
import java.nio.charset.Charset;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/** Connector/J's table of MySQL's collations, most of which it shows only to its subclasses. */
public final class DriverCollations extends CharsetMapping {
    private DriverCollations() {}

    public static @Nullable String name(int id) {
        return getStaticCollationNameForCollationIndex(id);
    }

    public static @Nullable String charset(int id) {
        return getStaticMysqlCharsetNameForCollationIndex(id);
    }

    /** 0 if there is no such collation. */
    public static int id(String name) {
        return Objects.requireNonNullElse(getStaticCollationIndexForCollationName(name), 0);
    }

    /** 0 if there is no such character set. */
    public static int defaultId(String charset) {
        return getStaticCollationIndexForMysqlCharsetName(charset);
    }

    public static int maxBytesPerCharacter(String charset) {
        return getStaticMblen(charset);
    }

    public static Charset javaCharset(String charset) {
        return Charset.forName(getStaticJavaEncodingForMysqlCharset(charset));
    }

    /** @throws IllegalArgumentException if Java has none for the collation */
    public static Charset javaCharset(int id) {
        return Charset.forName(getStaticJavaEncodingForCollationIndex(id));
    }
}
