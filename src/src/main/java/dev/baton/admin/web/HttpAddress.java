package dev.baton.admin.web;

import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** Where to listen. Port 0 stands for any free one. */
public record HttpAddress(String host, int port) {
    private static final String LOOPBACK = "127.0.0.1";
    private static final int MAX_PORT = 65535;
    private static final Pattern FORM =
            Pattern.compile("(?:(?:(?<host>[\\w.-]+)|\\[(?<ipv6>[\\p{XDigit}:.]+)]):)?(?<port>\\d{1,5})");
    private static final Pattern NUMERIC_HOST = Pattern.compile("\\d{1,3}(\\.\\d{1,3}){3}|\\[[\\p{XDigit}:.]+]");

    /** @throws IllegalArgumentException saying what to write */
    public static HttpAddress parse(String text) {
        Matcher address = FORM.matcher(text);
        if (!address.matches() || Integer.parseInt(address.group("port")) > MAX_PORT) {
            throw new IllegalArgumentException("write a port up to " + MAX_PORT + ", such as 9104, which listens on "
                    + LOOPBACK + "; or HOST:PORT, such as 0.0.0.0:9104 for every interface.");
        }
        String host = address.group("ipv6") != null ? address.group("ipv6") : address.group("host");
        return new HttpAddress(host == null ? LOOPBACK : host, Integer.parseInt(address.group("port")));
    }

    /**
     * Whether a client on this machine can mean this server by that name. Any other name may be one that a web site has
     * pointed at the loopback address, so that its scripts can read the answers.
     */
    boolean goesBy(String name) {
        return name.equalsIgnoreCase("localhost")
                || name.equalsIgnoreCase(host)
                || NUMERIC_HOST.matcher(name).matches();
    }

    @Override
    public String toString() {
        return (host.contains(":") ? "[" + host + "]" : host) + ":" + port;
    }
}
