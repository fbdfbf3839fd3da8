package dev.baton.applier.mysql.driver;

import com.mysql.cj.conf.PropertySet;
import com.mysql.cj.log.Log;
import com.mysql.cj.protocol.ServerSession;
import com.mysql.cj.protocol.SocketConnection;
import com.mysql.cj.protocol.StandardSocketFactory;
import dev.baton.applier.mysql.tls.Tls;
import java.io.Closeable;
import java.io.IOException;
import java.net.Socket;
import javax.net.ssl.SSLSocket;

/** Hands Connector/J's handshake to {@link Tls}. The driver's own takes Java key stores, and no PEM files. */
public final class TlsSocketFactory extends StandardSocketFactory {
    private Tls tls = Tls.DEFAULT;

    @Override
    protected Socket createSocket(PropertySet properties) {
        tls = Tls.of(properties.exposeAsProperties());
        return tls.newSocket();
    }

    @Override
    @SuppressWarnings({"unchecked", "TypeParameterUnusedInFormals"}) // The driver's signature; T is Socket.
    public <T extends Closeable> T performTlsHandshake(SocketConnection connection, ServerSession session, Log log)
            throws IOException {
        SSLSocket socket = tls.encrypt(rawSocket, host, port);
        socket.startHandshake();
        sslSocket = socket;
        return (T) socket;
    }
}
