package dev.baton.applier.mysql.driver;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.mysql.cj.NativeSession;
import com.mysql.cj.exceptions.CJException;
import com.mysql.cj.jdbc.JdbcConnection;
import com.mysql.cj.jdbc.exceptions.CommunicationsException;
import com.mysql.cj.jdbc.exceptions.SQLExceptionsMapping;
import com.mysql.cj.jdbc.result.ResultSetFactory;
import com.mysql.cj.jdbc.result.ResultSetInternalMethods;
import com.mysql.cj.protocol.Resultset;
import com.mysql.cj.protocol.a.NativeConstants.StringLengthDataType;
import com.mysql.cj.protocol.a.NativeMessageBuilder;
import com.mysql.cj.protocol.a.NativePacketPayload;
import dev.baton.applier.support.Clock;
import java.io.IOException;
import java.net.Socket;
import java.sql.Connection;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.locks.ReentrantLock;
import org.jspecify.annotations.Nullable;
import org.slf4j.LoggerFactory;

/**
 * Sends SQL as bytes, through the layer of Connector/J below JDBC. A logged statement is bytes in its client's character
 * set, which a String cannot carry; and a JDBC statement would scan and copy each large text several times.
 */
public final class RawQuery {
    private static final int KEPT_PACKET_SIZE = 3 << 20;
    private static final String COMMUNICATION_FAILURE = "08S01";

    private final NativeSession session;
    private final Socket socket;
    private final ResultSetFactory results;
    private final NativeMessageBuilder messages;
    private final ReentrantLock busy = new ReentrantLock();
    private volatile long lastActiveNanos = Clock.SYSTEM.nanos();
    private volatile @Nullable String whyCutOff;
    private NativePacketPayload packet = new NativePacketPayload(0);

    public RawQuery(Connection connection) throws SQLException {
        JdbcConnection driver = connection.unwrap(JdbcConnection.class);
        session = (NativeSession) driver.getSession();
        try {
            socket = session.getProtocol().getSocketConnection().getMysqlSocket();
        } catch (IOException e) {
            throw SQLExceptionsMapping.translateException(e);
        }
        results = new ResultSetFactory(driver, null);
        messages = new NativeMessageBuilder(session.getServerSession().supportsQueryAttributes());
    }

    /** Runs the statements in the first {@code length} bytes, and returns the result of each. */
    public List<? extends ResultSet> run(byte[] sql, int length) throws SQLException {
        lastActiveNanos = Clock.SYSTEM.nanos();
        busy.lock();
        try {
            requireConnection();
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
            requireConnection();
            throw SQLExceptionsMapping.translateException(e);
        } finally {
            lastActiveNanos = Clock.SYSTEM.nanos();
            busy.unlock();
            trimBuffer(KEPT_PACKET_SIZE);
        }
    }

    /** Gives up the buffer for sending if it has grown beyond this size. */
    public void trimBuffer(int keptSize) {
        if (packet.getCapacity() > keptSize) {
            packet = new NativePacketPayload(0);
        }
    }

    public List<? extends ResultSet> run(String sql) throws SQLException {
        byte[] text = sql.getBytes(UTF_8);
        return run(text, text.length);
    }

    /** The rows that the statement with this result has matched. */
    public static long matchedRows(ResultSet result) {
        return ((ResultSetInternalMethods) result).getUpdateCount();
    }

    /** Whether the driver could not reach the server or has lost it, as opposed to an error that the server sent. */
    public static boolean isNetworkFailure(SQLException failure) {
        return failure instanceof CommunicationsException;
    }

    private void requireConnection() throws SQLException {
        String why = whyCutOff;
        if (why != null) {
            throw new SQLException(why, COMMUNICATION_FAILURE);
        }
    }

    /** When a call last began or ended. This and the methods below are for any thread. */
    public long lastActiveNanos() {
        return lastActiveNanos;
    }

    public boolean isBusy() {
        return busy.isLocked();
    }

    public void waitWithoutLimit() {
        session.setSocketTimeout(0);
    }

    /** Returns false if the connection is gone. */
    public boolean pingUnlessBusy(Duration timeout) {
        if (!busy.tryLock()) {
            return true;
        }
        try {
            // The driver's own timeout fails with a NullPointerException when the connection is gone.
            socket.setSoTimeout((int) timeout.toMillis());
            session.getProtocol().sendCommand(messages.buildComPing(null), false, 0);
            socket.setSoTimeout(0);
            return true;
        } catch (CJException | IOException e) {
            cutOff("an idle connection was lost");
            return false;
        } finally {
            busy.unlock();
        }
    }

    /** Fails the call that is under way, and all later ones. The driver's own ways wait for a blocked write. */
    public void cutOff(String why) {
        whyCutOff = why;
        try {
            socket.setSoLinger(true, 0);
            socket.close();
        } catch (IOException e) {
            LoggerFactory.getLogger(RawQuery.class).debug("The connection was closed already", e);
        }
    }
}
