package dev.baton.applier.mysql.tls;

import java.io.FilterOutputStream;
import java.io.IOException;
import java.io.OutputStream;
import java.net.Socket;
import java.net.SocketException;
import org.slf4j.LoggerFactory;

/**
 * A server that refuses a client's certificate says so and hangs up, while the client is still writing. This socket
 * leaves a broken connection to be reported by the next read, which finds that alert first.
 */
final class AlertSocket extends Socket {
    @Override
    public OutputStream getOutputStream() throws IOException {
        return new FilterOutputStream(super.getOutputStream()) {
            @Override
            public void write(byte[] bytes, int offset, int length) throws IOException {
                try {
                    out.write(bytes, offset, length);
                } catch (SocketException e) {
                    LoggerFactory.getLogger(AlertSocket.class).debug("A write failed, so the next read will", e);
                }
            }
        };
    }
}
