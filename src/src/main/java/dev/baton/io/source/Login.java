package dev.baton.io.source;

import com.github.shyiko.mysql.binlog.network.AuthenticationException;
import com.github.shyiko.mysql.binlog.network.Authenticator;
import com.github.shyiko.mysql.binlog.network.ClientCapabilities;
import com.github.shyiko.mysql.binlog.network.protocol.GreetingPacket;
import com.github.shyiko.mysql.binlog.network.protocol.PacketChannel;
import com.github.shyiko.mysql.binlog.network.protocol.command.AuthenticateClearPasswordCommand;
import com.github.shyiko.mysql.binlog.network.protocol.command.ByteArrayCommand;
import com.github.shyiko.mysql.binlog.network.protocol.command.Command;
import com.github.shyiko.mysql.binlog.network.protocol.command.SSLRequestCommand;
import dev.baton.applier.binlog.ByteSink;
import dev.baton.applier.binlog.FormatDescription;
import dev.baton.applier.error.StopException;
import dev.baton.applier.mysql.ServerAddress;
import dev.baton.applier.mysql.tls.SslMode;
import dev.baton.applier.mysql.tls.TlsFailures;
import java.io.IOException;
import java.net.Socket;
import java.util.logging.Level;
import java.util.logging.Logger;
import javax.net.ssl.SSLSocket;

/** The handshake, TLS and authentication: all that the replication library is used for. */
final class Login {
    private static final int PROTOCOL_VERSION = 10;
    private static final int MORE_DATA = 1;

    /** Held in a field, since a logger that is collected forgets its level. */
    private static final Logger LIBRARY_LOG = Logger.getLogger("com.github.shyiko.mysql.binlog");

    static {
        LIBRARY_LOG.setLevel(Level.OFF);
    }

    private Login() {}

    /** Returns the socket to go on with, which is encrypted if the ssl-mode and the server agree on that. */
    static Socket perform(Socket plain, ServerAddress address) throws IOException {
        PacketChannel channel = new GuardedChannel(plain, address);
        byte[] first = channel.read();
        if (first[0] != PROTOCOL_VERSION) {
            throw new StopException(
                    address + " does not speak MySQL's client protocol.", "Check the source's host and port.");
        }
        GreetingPacket greeting = new Greeting(first);
        FormatDescription.parseVersion(greeting.getServerVersion());
        Socket socket = plain;
        SslMode mode = address.tls().mode();
        boolean offered = (greeting.getServerCapabilities() & ClientCapabilities.SSL) != 0;
        if (!offered && mode.demandsTls()) {
            throw address.tlsFailures().notOffered();
        }
        if (offered && mode != SslMode.DISABLED) {
            SSLRequestCommand request = new SSLRequestCommand();
            request.setCollation(greeting.getServerCollation());
            channel.write(request);
            SSLSocket encrypted = address.tls().encrypt(plain, address.host(), address.port());
            channel.upgradeToSSL(unused -> encrypted, null);
            socket = encrypted;
        }
        try {
            new Authenticator(greeting, channel, null, address.user(), address.password()).authenticate();
        } catch (AuthenticationException e) {
            address.tlsFailures().throwIfPermanent(e, 0);
            throw new StopException(
                    TlsFailures.PLUGIN_FAILED,
                    "Cannot log in to " + address + ": " + e.getMessage() + ".",
                    "Use an account with caching_sha2_password or mysql_native_password.");
        }
        return socket;
    }

    /** The library announces the server's own collation for the user's name, which it always sends as UTF-8. */
    private static final class Greeting extends GreetingPacket {
        private static final int UTF8MB4_GENERAL_CI = 45;

        Greeting(byte[] packet) throws IOException {
            super(packet);
        }

        @Override
        public int getServerCollation() {
            return UTF8MB4_GENERAL_CI;
        }
    }

    /** The library would send the password to any server that asks: in the clear, or under any key that it shows. */
    private static final class GuardedChannel extends PacketChannel {
        private final ServerAddress address;
        private boolean keyIsNext;

        GuardedChannel(Socket socket, ServerAddress address) throws IOException {
            super(socket);
            this.address = address;
        }

        @Override
        public void write(Command command) throws IOException {
            if (command instanceof AuthenticateClearPasswordCommand && !isSSL()) {
                throw address.tlsFailures().clearPassword();
            }
            // Without TLS, the request for the server's key is the only thing that it sends as plain bytes.
            keyIsNext = command instanceof ByteArrayCommand && !isSSL();
            super.write(command);
        }

        @Override
        public byte[] read() throws IOException {
            byte[] packet = super.read();
            if (packet.length == 0) {
                throw Packets.malformed();
            }
            Packets.throwIfError(packet);
            String knownKey = keyIsNext ? address.tls().serverKey() : null;
            return knownKey == null
                    ? packet
                    : new ByteSink().u8(MORE_DATA).text(knownKey).toArray();
        }
    }
}
