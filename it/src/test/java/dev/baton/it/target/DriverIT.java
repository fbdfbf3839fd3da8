package dev.baton.it.target;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.mysql.cj.Messages;
import dev.baton.applier.mysql.Queries;
import dev.baton.applier.mysql.ServerAddress;
import dev.baton.applier.mysql.Sql;
import dev.baton.applier.mysql.driver.DriverCollations;
import dev.baton.applier.mysql.driver.RawQuery;
import dev.baton.applier.mysql.driver.RawRows;
import dev.baton.applier.mysql.tls.SslMode;
import dev.baton.applier.mysql.tls.Tls;
import dev.baton.it.harness.Await;
import dev.baton.it.harness.Server;
import dev.baton.it.harness.Topology;
import java.io.IOException;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.sql.Connection;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.Properties;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;

/**
 * What baton relies on in Connector/J beyond JDBC. If one of these fails after an upgrade of the driver, adapt the
 * class in {@code applier.mysql.driver} that it names.
 */
class DriverIT {
    private static final Server SERVER = Topology.fresh().target();
    private static final Duration TIMEOUT = Duration.ofSeconds(30);

    private final ServerAddress address = new ServerAddress(SERVER.host(), SERVER.port(), "root", "");
    private Connection connection;
    private RawQuery raw;

    @BeforeEach
    void connect() throws SQLException {
        Properties multi = new Properties();
        multi.setProperty("allowMultiQueries", "true");
        connection = address.withTls(Tls.DEFAULT.withMode(SslMode.REQUIRED)).connect(multi);
        raw = new RawQuery(connection);
    }

    @AfterEach
    void close() throws SQLException {
        connection.close();
    }

    @Test
    void serverAddressLiftsTheLimitsBeforeTheDriversOwnQuery() throws SQLException {
        SERVER.runUnlogged("SET GLOBAL log_output = 'TABLE', GLOBAL general_log = ON");
        try (Connection logged = address.connect()) {
            String id = Queries.string(logged, "SELECT CONNECTION_ID()");

            assertThat(SERVER.value(
                            "SELECT CONVERT(argument USING ascii) FROM mysql.general_log WHERE thread_id = " + id))
                    .containsSubsequence("sql_select_limit", "max_execution_time = 0", "@@session.auto_increment");
        } finally {
            SERVER.runUnlogged("SET GLOBAL general_log = OFF; TRUNCATE mysql.general_log");
        }
    }

    @Test
    void rawQuerySendsExactlyTheGivenBytes() throws SQLException {
        byte[] sql = "SELECT HEX(_binary'ÿ{d ?}') and more".getBytes(ISO_8859_1);

        assertThat(value(raw.run(sql, sql.length - " and more".length()))).isEqualTo("FF7B64203F7D");
    }

    @Test
    void aQuestionMarkInANameIsNoParameter() throws SQLException {
        String sql = "SELECT " + Sql.name("a\\") + "." + Sql.name("?") + " FROM (SELECT 7 AS `?`) AS `a\\`";

        assertThat(Queries.string(connection, sql)).isEqualTo("7");
    }

    @Test
    void rawQueryReturnsEachStatementsMatchedRows() throws SQLException {
        raw.run("CREATE DATABASE driver; CREATE TABLE driver.t (a INT)");

        assertThat(raw.run("INSERT INTO driver.t VALUES (1), (2), (2); UPDATE driver.t SET a = 2 WHERE a = 2; DO 1"))
                .extracting(RawQuery::matchedRows)
                .containsExactly(3L, 2L, 0L);
    }

    @Test
    void rawQueryReportsTheServersErrorAndStaysUsable() throws SQLException {
        assertThatThrownBy(() -> raw.run("DO 1; SELECT missing"))
                .isInstanceOfSatisfying(
                        SQLException.class, e -> assertThat(e.getErrorCode()).isEqualTo(1054));
        assertThat(value(raw.run("SELECT 7"))).isEqualTo("7");
    }

    @Test
    void rawQueryPingsAndClosesTheSocketItself() throws SQLException {
        String id = value(raw.run("SELECT CONNECTION_ID()"));
        assertThat(raw.pingUnlessBusy(TIMEOUT)).isTrue();

        SERVER.run("KILL " + id);

        Await.until("a ping fails", () -> !raw.pingUnlessBusy(TIMEOUT));
        assertThatThrownBy(() -> raw.run("DO 1")).hasMessage("an idle connection was lost");
    }

    @Test
    void rawQueryTellsAnUnreachableServerFromARefusal() throws IOException {
        try (ServerSocket silent = new ServerSocket(0, 1, InetAddress.getByName("127.0.0.1"))) {
            ServerAddress unreachable = new ServerAddress("127.0.0.1", silent.getLocalPort(), "root", "")
                    .withNetTimeout(Duration.ofMillis(50));

            assertThatThrownBy(() -> unreachable.connect(unreachable.readTimeout()))
                    .isInstanceOfSatisfying(
                            SQLException.class,
                            e -> assertThat(RawQuery.isNetworkFailure(e)).isTrue());
        }
        assertThatThrownBy(address.withPassword("wrong")::connect)
                .isInstanceOfSatisfying(
                        SQLException.class,
                        e -> assertThat(RawQuery.isNetworkFailure(e)).isFalse());
    }

    @Test
    void rawRowsGivesTheFieldsAsSent() throws SQLException {
        RawRows rows = new RawRows(raw.run("SELECT x'00FF', NULL, 1.50").get(0));
        byte[][] fields = new byte[3][];

        assertThat(rows.next(fields)).isTrue();
        assertThat(fields).isEqualTo(new byte[][] {{0, -1}, null, {'1', '.', '5', '0'}});
        assertThat(rows.next(fields)).isFalse();
    }

    @Test
    void tlsSocketFactoryMakesTheHandshake() {
        // The driver is told REQUIRED, so only baton's handshake can ask for a CA.
        assertThatThrownBy(address.withTls(Tls.DEFAULT.withMode(SslMode.VERIFY_IDENTITY))::connect)
                .hasMessageContaining("VERIFY_IDENTITY needs ssl-ca");
    }

    @Test
    void tlsFailuresKnowsTheDriversMessages() {
        assertThatThrownBy(() -> failWith(Messages.getString("MysqlIO.15"))).hasMessageContaining("offers no TLS");
        assertThatThrownBy(() -> failWith(Messages.getString(
                        "AuthenticationProvider.AuthenticationPluginRequiresSSL",
                        new Object[] {"mysql_clear_password"})))
                .hasMessageContaining("in the clear");
    }

    @Test
    void driverCollationsHasAllOfTheServers() {
        for (Map<String, String> row : SERVER.records("""
                SELECT ID, COLLATION_NAME, CHARACTER_SET_NAME, MAXLEN
                FROM information_schema.COLLATIONS JOIN information_schema.CHARACTER_SETS USING (CHARACTER_SET_NAME)""")) {
            int id = Integer.parseInt(row.get("ID"));
            assertThat(DriverCollations.name(id)).isEqualTo(row.get("COLLATION_NAME"));
            assertThat(DriverCollations.id(row.get("COLLATION_NAME"))).isEqualTo(id);
            assertThat(DriverCollations.charset(id)).isEqualTo(row.get("CHARACTER_SET_NAME"));
            assertThat(DriverCollations.maxBytesPerCharacter(row.get("CHARACTER_SET_NAME")))
                    .as(row.get("CHARACTER_SET_NAME"))
                    .hasToString(row.get("MAXLEN"));
        }
        assertThat(DriverCollations.defaultId("latin1")).isEqualTo(8);
    }

    private void failWith(String message) {
        address.tlsFailures().throwIfPermanent(new SQLException(message), 0);
    }

    private static String value(List<? extends ResultSet> results) throws SQLException {
        results.get(0).next();
        return results.get(0).getString(1);
    }
}
