package dev.baton.it.security;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.baton.applier.mysql.ServerAddress;
import dev.baton.applier.mysql.target.Target;
import dev.baton.it.harness.Baton;
import dev.baton.it.harness.BatonProcess;
import dev.baton.it.harness.Session;
import dev.baton.it.harness.Topology;
import java.io.IOException;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.PosixFilePermissions;
import java.sql.SQLException;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

class FilesIT {
    private final Topology servers = Topology.fresh();

    @Test
    void underAnOpenUmaskAllFilesAreTheOwnersAndHoldNoPassword() throws IOException {
        String account = "CREATE USER app IDENTIFIED BY 's3cret é$'; GRANT ALL ON *.* TO app";
        servers.source().runUnlogged(account);
        servers.target().runUnlogged(account);
        servers.source().run("""
                CREATE DATABASE shop; CREATE TABLE shop.t (id INT PRIMARY KEY);
                XA START 'x'; INSERT INTO shop.t VALUES (1); XA END 'x'; XA PREPARE 'x'; XA COMMIT 'x'""");
        Path home = servers.newFolder();
        Path script = Files.writeString(servers.newFolder().resolve("start"), """
                umask 0
                export LC_ALL=C.UTF-8 BATON_SOURCE_PASSWORD='s3cret é$' BATON_TARGET_PASSWORD_DEFAULT='s3cret é$'
                exec "$@"
                """);

        try (BatonProcess baton = BatonProcess.startThrough(
                List.of("sh", script.toString()),
                "-Djava.io.tmpdir=" + home,
                List.of(
                        "run",
                        "--source=" + servers.source().url().replace("root", "app"),
                        "--target=" + servers.target().url().replace("root", "app"),
                        "--relay-dir=" + home.resolve("new/relay"),
                        "--start=earliest"))) {
            servers.target().awaitValue("SELECT COUNT(*) FROM shop.t", "1");
            Baton.run("pause", "--relay-dir=" + home.resolve("new/relay")).assertSuccess();
            assertThat(baton.kill().toString()).doesNotContain("s3cret");
        }

        try (Stream<Path> walk = Files.walk(home)) {
            List<Path> all = walk.toList();
            assertThat(all).anyMatch(path -> path.getParent().toString().contains("baton-spool"));
            for (Path path : all) {
                assertThat(PosixFilePermissions.toString(Files.getPosixFilePermissions(path)))
                        .as(path.toString())
                        .endsWith("------");
                if (Files.isRegularFile(path)) {
                    assertThat(Files.readString(path, StandardCharsets.ISO_8859_1))
                            .doesNotContain("s3cret");
                }
            }
        }
    }

    @Test
    void aServerGetsNoFileButThoseInTheSpool() throws IOException, SQLException {
        Path spool = servers.newFolder();
        Path inside = Files.writeString(spool.resolve("rows"), "1\n");
        Path outside = Files.writeString(servers.newFolder().resolve("rows"), "2\n");
        Path link = Files.createSymbolicLink(spool.resolve("link"), outside);
        servers.target().run("CREATE DATABASE shop; CREATE TABLE shop.t (id INT)");
        ServerAddress address =
                new ServerAddress(servers.target().host(), servers.target().port(), "root", "");

        try (Target target = new Target(address, spool)) {
            load(new Session(target.pool().getConnection()), inside);
            for (Object file : List.of(outside, link, spool.resolve(spool.relativize(outside)))) {
                assertThatThrownBy(() -> load(new Session(target.pool().getConnection()), file))
                        .hasMessageContaining("is not under the safe path");
            }
        }
        assertThatThrownBy(() -> load(new Session(address.connect()), inside)).hasMessageContaining("disabled");

        assertThat(servers.target().value("SELECT id FROM shop.t")).isEqualTo("1");
    }

    private static void load(Session session, Object file) {
        try (session) {
            session.execute("LOAD DATA LOCAL INFILE '" + file + "' INTO TABLE shop.t");
        }
    }
}
