package dev.baton.applier.target;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.mysql.cj.NativeSession;
import com.mysql.cj.exceptions.CJException;
import com.mysql.cj.jdbc.JdbcConnection;
import com.mysql.cj.jdbc.exceptions.SQLExceptionsMapping;
import com.mysql.cj.jdbc.result.ResultSetFactory;
import com.mysql.cj.jdbc.result.ResultSetInternalMethods;
import com.mysql.cj.protocol.Resultset;
import com.mysql.cj.protocol.a.NativeConstants.StringLengthDataType;
import com.mysql.cj.protocol.a.NativeMessageBuilder;
import com.mysql.cj.protocol.a.NativePacketPayload;
import java.sql.Connection;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.List;

/**
 * Sends SQL as bytes, through the layer of Connector/J below JDBC. A logged statement is bytes in its client's character
 * set, which a String cannot carry; and a JDBC statement would scan and copy each large text several times.
 */
public final class RawQuery {
    private static final int KEPT_PACKET_SIZE = 2 << 20;

    private final NativeSession session;
    private final ResultSetFactory results;
    private final NativeMessageBuilder messages;
    private NativePacketPayload packet = new NativePacketPayload(0);

    public RawQuery(Connection connection) throws SQLException {
        JdbcConnection driver = connection.unwrap(JdbcConnection.class);
        session = (NativeSession) driver.getSession();
        results = new ResultSetFactory(driver, null);
        messages = new NativeMessageBuilder(session.getServerSession().supportsQueryAttributes());
    }

    /** Runs the statements in the first {@code length} bytes, and returns the result of each. */
    public List<ResultSetInternalMethods> run(byte[] sql, int length) throws SQLException {
        try {
            packet.setPosition(0);
            messages.buildComQuery(packet, session, new byte[0])
                    .writeBytes(StringLengthDataType.STRING_FIXED, sql, 0, length);
            List<ResultSetInternalMethods> all = new ArrayList<>();
            Resultset result = session.execSQL(null, "", -1, packet, false, results, null, false);
            for (; result != null; result = result.getNextResultset()) {
                all.add((ResultSetInternalMethods) result);
            }
            return all;
        } catch (CJException e) {
            throw SQLExceptionsMapping.translateException(e);
        } finally {
            packet = length > KEPT_PACKET_SIZE ? new NativePacketPayload(0) : packet;
        }
    }

    public List<? extends ResultSet> run(String sql) throws SQLException {
        byte[] text = sql.getBytes(UTF_8);
        return run(text, text.length);
    }
}
