package dev.baton.applier.target;

import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.SQLException;
import java.time.Duration;
import java.util.Properties;
import java.util.Set;

/**
 * A MySQL server and the account to use there.
 *
 * @param netTimeout how long a silence counts as a lost connection, in whole seconds
 */
public record ServerAddress(String host, int port, String user, String password, Duration netTimeout) {
    public static final Duration DEFAULT_NET_TIMEOUT = Duration.ofSeconds(30);

    public ServerAddress(String host, int port, String user, String password) {
        this(host, port, user, password, DEFAULT_NET_TIMEOUT);
    }

    public ServerAddress withNetTimeout(Duration timeout) {
        return new ServerAddress(host, port, user, password, timeout);
    }

    static boolean isLoopback(String host) {
        return Set.of("localhost", "127.0.0.1", "::1").contains(host);
    }

    public String jdbcUrl() {
        return "jdbc:mysql://" + (host.contains(":") ? "[" + host + "]" : host) + ":" + port + "/";
    }

    /** The settings that every connection of baton's starts from. */
    public Properties driverProperties() {
        Properties properties = new Properties();
        properties.setProperty("user", user);
        properties.setProperty("password", password);
        properties.setProperty("characterEncoding", "UTF-8");
        properties.setProperty("connectTimeout", "10000");
        properties.setProperty("connectionAttributes", "program_name:baton");
        return properties;
    }

    /** A connection with the driver's own session settings. */
    public Connection connect() throws SQLException {
        return connect(new Properties());
    }

    /** @param extra driver properties beside the usual ones */
    public Connection connect(Properties extra) throws SQLException {
        Properties properties = driverProperties();
        properties.putAll(extra);
        return DriverManager.getConnection(jdbcUrl(), properties);
    }

    /** Leaves out the password. */
    @Override
    public String toString() {
        return "mysql://" + user + "@" + host + ":" + port;
    }
}
