package dev.baton.config;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.baton.applier.mysql.ServerAddress;
import java.net.URLDecoder;
import java.net.URLEncoder;
import java.util.Collection;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** Reads server URLs, and keeps their passwords out of what is printed. */
public final class Urls {
    private static final int DEFAULT_PORT = 3306;
    private static final int MAX_PORT = 65535;

    /** Not {@link java.net.URI}, which refuses the underscores that container host names have. */
    private static final Pattern URL = Pattern.compile(
            "mysql://(?<user>[^:/]+?)(?::(?<password>.*))?@(?:(?<host>[\\w.-]+)|\\[(?<ipv6>[\\p{XDigit}:.]+)])"
                    + "(?::(?<port>\\d{1,5}))?/?",
            Pattern.DOTALL);

    private Urls() {}

    /** The message of a refusal never repeats the text. */
    public static ServerAddress parse(String text) {
        Matcher url = URL.matcher(text);
        if (!url.matches()) {
            throw new IllegalArgumentException(
                    "write the URL as mysql://user[:password]@host[:port], with no database or parameters."
                            + " In a file, quote one that holds a #.");
        }
        int port = url.group("port") == null ? DEFAULT_PORT : Integer.parseInt(url.group("port"));
        if (port == 0 || port > MAX_PORT) {
            throw new IllegalArgumentException("the port must be from 1 to " + MAX_PORT + ".");
        }
        return new ServerAddress(
                url.group("host") == null ? url.group("ipv6") : url.group("host"),
                port,
                decode(url.group("user")),
                url.group("password") == null ? "" : decode(url.group("password")));
    }

    /** The URL that {@link #parse} reads, with the password if there is one. */
    public static String format(ServerAddress server) {
        String password = server.password().isEmpty() ? "" : ":" + encode(server.password());
        String host = server.host().contains(":") ? "[" + server.host() + "]" : server.host();
        return "mysql://" + encode(server.user()) + password + "@" + host + ":" + server.port();
    }

    private static String encode(String text) {
        return URLEncoder.encode(text, UTF_8).replace("+", "%20");
    }

    /** Hides what could be a password in one argument, also if it is no valid URL. */
    public static String mask(String argument) {
        int scheme = argument.indexOf("://");
        int colon = argument.indexOf(':', scheme < 0 ? 0 : scheme + 1);
        int at = argument.lastIndexOf('@');
        if (colon >= 0 && colon < at) {
            return argument.substring(0, colon) + ":***" + argument.substring(at);
        }
        return argument.replaceFirst("(?is)(password[^=]*=).+", "$1***");
    }

    private static String decode(String text) {
        if (Pattern.compile("%(?!\\p{XDigit}{2})").matcher(text).find()) {
            throw new IllegalArgumentException("a % in the user or password must be written as %25.");
        }
        return URLDecoder.decode(text.replace("+", "%2B"), UTF_8);
    }

    /** Hides the password of each URL in a message. */
    public static String maskWithin(String message) {
        return message.replaceAll("(mysql:/+[^:/\\s\\[]+:)\\S*@", "$1***@");
    }

    /** Also hides a misplaced or malformed one among the arguments, whole or as what follows an equals sign. */
    public static String maskWithin(String message, Collection<String> arguments) {
        String masked = message;
        for (String argument : arguments) {
            String value = argument.substring(argument.indexOf('=') + 1);
            masked = masked.replace(argument, mask(argument)).replace(value, mask(value));
        }
        return maskWithin(masked);
    }
}
