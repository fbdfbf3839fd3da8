package dev.baton.admin.web;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;

import com.samskivert.mustache.Mustache;
import com.samskivert.mustache.Template;
import java.io.IOException;
import java.io.InputStream;
import java.io.StringReader;
import java.io.UncheckedIOException;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;

/** The bundled templates and assets. A template escapes every value that it is given. */
public final class Templates {
    private static final Mustache.Compiler COMPILER = Mustache.compiler()
            .emptyStringIsFalse(true)
            .withLoader(name -> new StringReader(resource(Templates.class, name)));
    private static final Map<String, Template> COMPILED = new ConcurrentHashMap<>();

    private Templates() {}

    /** Fills a template from the owner's package. What it includes comes from this package. */
    public static String render(Class<?> owner, String name, Object model) {
        return COMPILED.computeIfAbsent(
                        owner.getPackageName() + "/" + name, key -> COMPILER.compile(resource(owner, name)))
                .execute(model);
    }

    /** The text of a file that is bundled with the owner's package. */
    public static String resource(Class<?> owner, String name) {
        try (InputStream in = requireNonNull(owner.getResourceAsStream(name), name)) {
            return new String(in.readAllBytes(), UTF_8);
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }
}
