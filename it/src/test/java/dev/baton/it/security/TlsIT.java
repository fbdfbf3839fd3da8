package dev.baton.it.security;

import static org.assertj.core.api.Assertions.assertThat;

import dev.baton.it.harness.Baton;
import dev.baton.it.harness.BatonProcess;
import dev.baton.it.harness.Server;
import dev.baton.it.harness.Session;
import dev.baton.it.harness.Topology;
import dev.baton.lab.sandbox.Installation;
import dev.baton.lab.sandbox.Sandbox;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Supplier;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.MethodOrderer;
import org.junit.jupiter.api.Order;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.TestMethodOrder;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** One server is baton's source in one command and its target in the next, so both protocols must agree in each case. */
@TestMethodOrder(MethodOrderer.OrderAnnotation.class)
class TlsIT {
    private static final String USER = "bätön's 用户";
    private static final String ACCOUNT = "'bätön''s 用户'@'%'";
    private static final String PASSWORD = " s3cret \"'\\%40@:/#{?}é密🔑 ";

    @TempDir
    static Path folder;

    private static Certificates certificates;
    private static Server server;
    private static Session admin;
    private static Topology shared;
    private static Path relayLog;

    @BeforeAll
    static void start() throws IOException, InterruptedException {
        certificates = Certificates.makeIn(folder);
        List<String> options = new ArrayList<>(Sandbox.FAST);
        options.addAll(List.of("--character-set-server=latin1", "--collation-server=latin1_swedish_ci"));
        options.add("--ssl-ca=" + certificates.pem("chain"));
        options.addAll(
                List.of("--ssl-cert=" + certificates.pem("expired"), "--ssl-key=" + certificates.pem("expired-key")));
        server = Server.of(Sandbox.start(Installation.find(), options));
        admin = server.session();
        admin.run("SET NAMES utf8mb4; CREATE USER %1$s; GRANT ALL ON *.* TO %1$s".formatted(ACCOUNT));
        setPassword(PASSWORD);

        shared = Topology.fresh();
        relayLog = shared.newFolder();
        String source = "--source=" + shared.source().url();
        Baton.run("fetch", source, "--relay-dir=" + relayLog, "--start=latest", "--until-caught-up")
                .assertSuccess();
    }

    private static void setPassword(String password) throws IOException {
        admin.execute("ALTER USER " + ACCOUNT + " IDENTIFIED BY " + Session.quoteText(password));
        Files.writeString(folder.resolve("password"), password + "\r\n");
    }

    @AfterAll
    static void stop() {
        admin.close();
        server.close();
    }

    @AfterEach
    void relax() {
        admin.run("SET GLOBAL require_secure_transport = OFF, GLOBAL tls_version = DEFAULT");
        serve("server");
        require("NONE");
    }

    private static void serve(String name) {
        admin.run("SET GLOBAL ssl_cert = '%s', GLOBAL ssl_key = '%s'; ALTER INSTANCE RELOAD TLS"
                .formatted(certificates.pem(name), certificates.pem(name + "-key")));
    }

    private static void require(String clause) {
        admin.run("ALTER USER " + ACCOUNT + " REQUIRE " + clause);
    }

    /** @param options without their side, and with the names of PEM files */
    private static Baton.Result connect(String side, String options) {
        // Empties the server's cache of passwords, so that each login takes the long way.
        admin.run("FLUSH LOCAL PRIVILEGES");
        List<String> arguments = new ArrayList<>(
                side.equals("source")
                        ? List.of("fetch", "--start=latest", "--relay-dir=" + shared.newFolder())
                        : List.of("apply", "--relay-dir=" + relayLog));
        arguments.add("--until-caught-up");
        arguments.add("--%s=mysql://%s@%s:%d".formatted(side, USER, server.host(), server.port()));
        arguments.add("--" + side + "-password-file=" + folder.resolve("password"));
        for (String option : options.isEmpty() ? new String[0] : options.split(" +", -1)) {
            String[] parts = option.split("=", 2);
            boolean isFile = !parts[0].equals("ssl-mode");
            arguments.add("--" + side + "-" + parts[0] + "=" + (isFile ? certificates.pem(parts[1]) : parts[1]));
        }
        Baton.Result result = Baton.run(arguments);
        assertThat(result.toString()).doesNotContain("s3cret", "\tat ");
        return result;
    }

    /** @param refusal empty if both sides connect; SIDE stands for either */
    private static void expect(String options, String refusal) {
        for (String side : List.of("source", "target")) {
            Baton.Result result = connect(side, options);
            if (refusal.isEmpty()) {
                result.assertSuccess();
            } else {
                assertThat(result.exitStatus()).as("%s: %s", side, result).isNotZero();
                assertThat(result.err()).as(side).contains(refusal.replace("SIDE", side));
            }
        }
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', quoteCharacter = '"', textBlock = """
            server   | ""                                          | ""
            nameless | ssl-mode=PREFERRED                          | ""
            nameless | ssl-mode=REQUIRED ssl-ca=other-ca           | ""
            server   | ssl-mode=DISABLED                           | Set --SIDE-ssl-mode to REQUIRED
            nameless | ssl-mode=VERIFY_CA ssl-ca=bundle            | ""
            server   | ssl-mode=VERIFY_IDENTITY ssl-ca=notepad     | ""
            nameless | ssl-mode=VERIFY_IDENTITY ssl-ca=ca          | is not for this host
            server   | ssl-mode=VERIFY_IDENTITY ssl-ca=other-ca    | is not vouched for
            nameless | ssl-ca=other-ca                             | issued by 'CN=ca'. Give that CA's certificate as --SIDE-ssl-ca
            revoked  | ssl-ca=ca ssl-crl=crl                       | is revoked
            nameless | ssl-ca=ca ssl-crl=crl                       | ""
            server   | ssl-ca=ca-key                               | has no line -----BEGIN CERTIFICATE-----
            """)
    void theServerIsCheckedAsTheModeSays(String served, String options, String refusal) {
        serve(served);
        admin.run("SET GLOBAL require_secure_transport = ON");

        expect(options, refusal);
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', quoteCharacter = '"', textBlock = """
            TLSv1.3 | ssl-cert=client ssl-key=client-key       | ""
            TLSv1.2 | ssl-cert=client ssl-key=pkcs1-key        | ""
            TLSv1.3 | ssl-cert=ec-client ssl-key=ec-client-key | ""
            TLSv1.3 | ssl-cert=both                            | ""
            TLSv1.3 | ""                                       | or --SIDE-ssl-cert
            TLSv1.3 | ssl-cert=stranger ssl-key=stranger-key   | refuses baton's certificate
            TLSv1.2 | ssl-cert=stranger ssl-key=stranger-key   | refuses baton's certificate
            TLSv1.3 | ssl-cert=client                          | Give that as --SIDE-ssl-key
            TLSv1.3 | ssl-cert=ec-client ssl-key=stranger-key  | is not the key of the certificate 'CN=baton'
            TLSv1.3 | ssl-cert=client ssl-key=ec-client-key    | is not the key of the certificate
            TLSv1.3 | ssl-cert=client ssl-key=locked-key       | has a passphrase
            TLSv1.3 | ssl-cert=expired ssl-key=expired-key     | expired at
            """)
    void clientCertificatesWorkInEachForm(String version, String options, String refusal) {
        admin.run("SET GLOBAL tls_version = '" + version + "'; ALTER INSTANCE RELOAD TLS");
        require("SUBJECT '/CN=baton'");

        expect(options, refusal);
    }

    /** First, since a server takes such a certificate only when it starts. */
    @Test
    @Order(1)
    void anExpiredCertificateMattersOnlyWhereItIsChecked() {
        expect("ssl-mode=REQUIRED", "");
        expect("ssl-ca=ca", "expired at");
    }

    @Test
    void aPasswordTooLongForRsaNeedsTls() throws IOException {
        setPassword("密".repeat(80));
        try {
            expect("", "");
            expect("ssl-mode=DISABLED", "too long for the RSA key");
        } finally {
            setPassword(PASSWORD);
        }
    }

    /** The name stands for this machine, but only a loopback address says so by itself. */
    @ParameterizedTest
    @CsvSource({"source, fetch", "source, check", "target, apply", "target, check", "target, verify"})
    void anyOtherHostNeedsTlsUnlessToldOtherwise(String side, String command) throws IOException {
        Path hosts = Files.writeString(folder.resolve("hosts"), server.host() + " db.test\n");
        List<String> arguments =
                new ArrayList<>(List.of(command, "--%s=mysql://root@db.test:%d".formatted(side, server.port())));
        arguments.addAll(
                switch (command) {
                    case "fetch" -> List.of("--start=latest", "--until-caught-up", "--relay-dir=" + shared.newFolder());
                    case "apply" -> List.of("--until-caught-up", "--relay-dir=" + relayLog);
                    default ->
                        List.of(
                                side.equals("source")
                                        ? "--target=" + shared.target().url()
                                        : "--source=" + shared.source().url());
                });
        Supplier<Baton.Result> call = () -> {
            try (BatonProcess baton = BatonProcess.start("-Djdk.net.hosts.file=" + hosts, arguments)) {
                return baton.await();
            }
        };
        boolean replicates = arguments.contains("--until-caught-up");
        if (replicates) {
            call.get().assertSuccess();
        }
        admin.run("SET GLOBAL tls_version = ''; ALTER INSTANCE RELOAD TLS NO ROLLBACK ON ERROR");
        String plain = "--" + side + "-ssl-mode=DISABLED";

        Baton.Result refused = call.get();
        assertThat(refused.exitStatus()).isNotZero();
        assertThat(refused.toString()).contains("offers no TLS", plain);
        if (replicates) {
            arguments.add(plain);
            call.get().assertSuccess();
        }
    }

    @Test
    void aServerWithoutTlsGetsThePasswordUnderItsRsaKey() throws IOException {
        Files.writeString(
                certificates.pem("public"),
                admin.records("SHOW STATUS LIKE 'Caching_sha2_password_rsa_public_key'")
                        .get(0)
                        .get("Value"));
        expect("ssl-mode=DISABLED", "");
        admin.run("SET GLOBAL tls_version = ''; ALTER INSTANCE RELOAD TLS NO ROLLBACK ON ERROR");

        expect("ssl-mode=PREFERRED", "");
        expect("public-key-path=public", "");
        expect("public-key-path=other-public", "error 1045");
        expect("ssl-mode=REQUIRED", "offers no TLS, which --SIDE-ssl-mode=REQUIRED demands");
        expect("ssl-ca=ca", "offers no TLS");
    }
}
