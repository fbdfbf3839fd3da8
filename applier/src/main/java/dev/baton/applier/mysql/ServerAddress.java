package dev.baton.applier.mysql;

import dev.baton.applier.mysql.driver.TlsSocketFactory;
import dev.baton.applier.mysql.tls.SslMode;
import dev.baton.applier.mysql.tls.Tls;
import dev.baton.applier.mysql.tls.TlsFailures;
import dev.baton.applier.support.Api;
import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.SQLException;
import java.sql.Statement;
import java.time.Duration;
import java.util.Properties;
import java.util.concurrent.locks.LockSupport;
import java.util.regex.Pattern;

/**
 * A MySQL server, the account to use there, and how the connection is protected.
 *
 * @param netTimeout how long a silence counts as a lost connection, in whole seconds
 */
@Api
public record ServerAddress(String host, int port, String user, String password, Duration netTimeout, Tls tls) {
    public static final Duration DEFAULT_NET_TIMEOUT = Duration.ofSeconds(30);

    private static final Duration BUSY_PAUSE = Duration.ofMillis(250);

    /** With these a server could have the driver use this machine's tickets, key files or devices, or a weak hash. */
    private static final String REFUSED_PLUGINS = "mysql_old_password,authentication_kerberos_client,"
            + "authentication_ldap_sasl_client,authentication_oci_client,authentication_openid_connect_client,"
            + "authentication_webauthn_client";

    /** Judged by its text alone: what a name resolves to can change, and is not baton's to trust. */
    private static final Pattern LOOPBACK =
            Pattern.compile("(?i)localhost|(::ffff:)?127(\\.\\d{1,3}){3}|(0{0,4}:){2,7}0{0,3}1");

    /** Rows leave this machine in the clear only if the operator says so. */
    public ServerAddress {
        if (tls.chosenMode() == null && !tls.mode().demandsTls() && !isLoopback(host)) {
            tls = tls.withMode(SslMode.REQUIRED);
        }
    }

    @Api
    public ServerAddress(String host, int port, String user, String password) {
        this(host, port, user, password, DEFAULT_NET_TIMEOUT, Tls.DEFAULT);
    }

    @Api
    public ServerAddress withNetTimeout(Duration timeout) {
        return new ServerAddress(host, port, user, password, timeout, tls);
    }

    public ServerAddress withPassword(String other) {
        return new ServerAddress(host, port, user, other, netTimeout, tls);
    }

    @Api
    public ServerAddress withTls(Tls other) {
        return new ServerAddress(host, port, user, password, netTimeout, other);
    }

    static boolean isLoopback(String host) {
        return LOOPBACK.matcher(host).matches();
    }

    String jdbcUrl() {
        return "jdbc:mysql://" + (host.contains(":") ? "[" + host + "]" : host) + ":" + port + "/";
    }

    /** The settings that every connection of baton's starts from. */
    Properties driverProperties() {
        Properties properties = new Properties();
        properties.setProperty("user", user);
        properties.setProperty("password", password);
        properties.setProperty("characterEncoding", "UTF-8");
        properties.setProperty("sessionVariables", SessionSettings.NO_SELECT_LIMITS);
        properties.setProperty("connectTimeout", "10000");
        properties.setProperty("connectionAttributes", "program_name:baton");
        properties.setProperty("disabledAuthenticationPlugins", REFUSED_PLUGINS);
        properties.setProperty("allowLoadLocalInfile", "false");
        // Or the driver would read braces in a name as JDBC's escapes.
        properties.setProperty("enableEscapeProcessing", "false");
        properties.setProperty("processEscapeCodesForPrepStmts", "false");
        // Or an application that embeds baton would export its statements as traces.
        properties.setProperty("openTelemetry", "DISABLED");
        properties.setProperty("socketFactory", TlsSocketFactory.class.getName());
        tls.configure(properties);
        return properties;
    }

    /** A connection with the {@link SessionSettings}. A permanent failure of TLS is thrown as a stop. */
    public Connection connect() throws SQLException {
        return connect(new Properties());
    }

    /** A connection for short queries, which ends when the server goes silent. */
    public Connection connectWithTimeout() throws SQLException {
        return connect(readTimeout());
    }

    /** @param extra driver properties beside the usual ones */
    public Connection connect(Properties extra) throws SQLException {
        Properties properties = driverProperties();
        properties.putAll(extra);
        Connection connection = open(() -> DriverManager.getConnection(jdbcUrl(), properties));
        try (Statement statement = connection.createStatement()) {
            for (String sql : SessionSettings.STATEMENTS) {
                statement.execute(sql);
            }
            return connection;
        } catch (SQLException e) {
            connection.close();
            throw e;
        }
    }

    /** Opens one connection or more. */
    @FunctionalInterface
    interface Opener<T> {
        T open() throws SQLException;
    }

    /** Waits for a third of the timeout while the server is busy: it may still count connections that have ended. */
    <T> T open(Opener<T> opener) throws SQLException {
        for (long triesLeft = netTimeout.dividedBy(3).dividedBy(BUSY_PAUSE); ; triesLeft--) {
            try {
                return opener.open();
            } catch (SQLException e) {
                tlsFailures().throwIfPermanent(e, e.getErrorCode());
                if (!ConnectionErrors.isBusy(e.getErrorCode())
                        || triesLeft <= 0
                        || Thread.currentThread().isInterrupted()) {
                    throw e;
                }
                LockSupport.parkNanos(BUSY_PAUSE.toNanos());
            }
        }
    }

    /** The statement that makes the server end a connection, and free its locks, when the client goes silent. */
    public String dropWhenSilent() {
        return "SET wait_timeout = %1$s, net_read_timeout = %1$s, net_write_timeout = %1$s"
                .formatted(netTimeout.toSeconds());
    }

    /** The driver properties that end a connection when the server goes silent, even if it is merely busy. */
    public Properties readTimeout() {
        Properties properties = new Properties();
        properties.setProperty("socketTimeout", Long.toString(netTimeout.toMillis()));
        return properties;
    }

    public TlsFailures tlsFailures() {
        return new TlsFailures(tls, toString());
    }

    /** Leaves out the password. */
    @Override
    public String toString() {
        return "mysql://" + user + "@" + host + ":" + port;
    }
}
