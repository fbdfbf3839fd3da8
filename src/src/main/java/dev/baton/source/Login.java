package dev.baton.source;

import com.github.shyiko.mysql.binlog.network.AuthenticationException;
import com.github.shyiko.mysql.binlog.network.Authenticator;
import com.github.shyiko.mysql.binlog.network.ClientCapabilities;
import com.github.shyiko.mysql.binlog.network.protocol.GreetingPacket;
import com.github.shyiko.mysql.binlog.network.protocol.PacketChannel;
import com.github.shyiko.mysql.binlog.network.protocol.command.AuthenticateClearPasswordCommand;
import com.github.shyiko.mysql.binlog.network.protocol.command.Command;
import com.github.shyiko.mysql.binlog.network.protocol.command.SSLRequestCommand;
import dev.baton.applier.binlog.FormatDescription;
import dev.baton.applier.error.StopException;
import dev.baton.applier.target.ServerAddress;
import java.io.IOException;
import java.net.Socket;
import java.security.GeneralSecurityException;
import java.security.cert.X509Certificate;
import java.util.logging.Level;
import java.util.logging.Logger;
import javax.net.ssl.SSLContext;
import javax.net.ssl.SSLSocket;
import javax.net.ssl.TrustManager;
import javax.net.ssl.X509TrustManager;

/** The handshake, TLS and authentication: all that the replication library is used for. */
final class Login {
    private static final int PROTOCOL_VERSION = 10;

    /** Held in a field, since a logger that is collected forgets its level. */
    private static final Logger LIBRARY_LOG = Logger.getLogger("com.github.shyiko.mysql.binlog");

    static {
        LIBRARY_LOG.setLevel(Level.OFF);
    }

    private Login() {}

    /** Returns the socket to go on with, which is encrypted if the server offers that. */
    static Socket perform(Socket plain, ServerAddress address) throws IOException {
        PacketChannel channel = new GuardedChannel(plain, address);
        byte[] first = channel.read();
        Packets.throwIfError(first);
        if (first.length == 0 || first[0] != PROTOCOL_VERSION) {
            throw new StopException(
                    address + " does not speak MySQL's client protocol.", "Check the source's host and port.");
        }
        GreetingPacket greeting = new GreetingPacket(first);
        FormatDescription.parseVersion(greeting.getServerVersion());
        Socket socket = plain;
        if ((greeting.getServerCapabilities() & ClientCapabilities.SSL) != 0) {
            SSLRequestCommand request = new SSLRequestCommand();
            request.setCollation(greeting.getServerCollation());
            channel.write(request);
            SSLSocket encrypted = encrypt(plain, address);
            channel.upgradeToSSL(unused -> encrypted, null);
            socket = encrypted;
        }
        try {
            new Authenticator(greeting, channel, null, address.user(), address.password()).authenticate();
        } catch (AuthenticationException e) {
            if (e.getErrorCode() > 0) {
                throw e;
            }
            throw unusableAccount(address, String.valueOf(e.getMessage()));
        }
        return socket;
    }

    private static StopException unusableAccount(ServerAddress address, String why) {
        return new StopException(
                "Cannot log in to " + address + ": " + why + ".",
                "Use an account with caching_sha2_password or mysql_native_password.");
    }

    private static SSLSocket encrypt(Socket plain, ServerAddress address) throws IOException {
        try {
            SSLContext context = SSLContext.getInstance("TLS");
            context.init(null, new TrustManager[] {new AnyCertificate()}, null);
            return (SSLSocket) context.getSocketFactory().createSocket(plain, address.host(), address.port(), true);
        } catch (GeneralSecurityException e) {
            throw new IOException("TLS is not available: " + e.getMessage(), e);
        }
    }

    /** The library would send the password in the clear to any server that asks. */
    private static final class GuardedChannel extends PacketChannel {
        private final ServerAddress address;

        GuardedChannel(Socket socket, ServerAddress address) throws IOException {
            super(socket);
            this.address = address;
        }

        @Override
        public void write(Command command) throws IOException {
            if (command instanceof AuthenticateClearPasswordCommand && !isSSL()) {
                throw unusableAccount(address, "it asks for the password in the clear, and offers no TLS");
            }
            super.write(command);
        }
    }

    /** MySQL's ssl-mode PREFERRED: servers make their own certificates, so there is nothing to check them against. */
    private static final class AnyCertificate implements X509TrustManager {
        @Override
        public void checkClientTrusted(X509Certificate[] chain, String authType) {}

        @Override
        public void checkServerTrusted(X509Certificate[] chain, String authType) {}

        @Override
        public X509Certificate[] getAcceptedIssuers() {
            return new X509Certificate[0];
        }
    }
}
