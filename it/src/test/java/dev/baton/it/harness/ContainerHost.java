package dev.baton.it.harness;

import dev.baton.lab.sandbox.Sandbox;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Stream;
import org.testcontainers.DockerClientFactory;
import org.testcontainers.containers.Network;
import org.testcontainers.mysql.MySQLContainer;

/** A server in a container, set up like a {@link Sandbox}. */
final class ContainerHost implements Host {
    static final boolean AVAILABLE =
            mayHaveEngine() && DockerClientFactory.instance().isDockerAvailable();

    private static final String DEFAULT_SERIES = "9.7";
    private static final int STOP_SECONDS = 60;

    private final int port = Sandbox.freePort();
    private final String alias = "mysql-" + port;
    private final MySQLContainer container;

    ContainerHost(String series, List<String> options) {
        List<String> command = new ArrayList<>(List.of(
                "--server-id=" + port,
                "--gtid-mode=ON",
                "--enforce-gtid-consistency=ON",
                "--log-bin=binlog",
                "--relay-log=relay",
                "--character-set-server=utf8mb4",
                "--secure-file-priv=/tmp"));
        command.addAll(options);
        container = new MySQLContainer("mysql:" + (series.isEmpty() ? DEFAULT_SERIES : series))
                .withUsername("root")
                .withPassword("")
                .withDatabaseName("mysql") // one that exists, so that the server starts out empty
                .withNetwork(Network.SHARED)
                .withNetworkAliases(alias)
                .withCommand(command.toArray(String[]::new));
        // Docker would pick another port at each restart.
        container.setPortBindings(List.of(Sandbox.HOST + ":" + port + ":" + MySQLContainer.MYSQL_PORT));
        container.start();
    }

    /** Testcontainers' own probe is slow and logs errors, so it runs only where there is a sign of an engine. */
    private static boolean mayHaveEngine() {
        String home = System.getProperty("user.home");
        return System.getenv("DOCKER_HOST") != null
                || Stream.of(
                                Path.of("/var/run/docker.sock"),
                                Path.of(System.getenv().getOrDefault("XDG_RUNTIME_DIR", "/run"), "docker.sock"),
                                Path.of(home, ".docker/run/docker.sock"),
                                Path.of(home, ".docker/desktop/docker.sock"),
                                Path.of(home, ".testcontainers.properties"))
                        .anyMatch(Files::exists);
    }

    @Override
    public Address address() {
        return new Address(container.getHost(), port);
    }

    @Override
    public Address addressForPeers() {
        return new Address(alias, MySQLContainer.MYSQL_PORT);
    }

    @Override
    public void stop() {
        if (container.isRunning()) {
            container
                    .getDockerClient()
                    .stopContainerCmd(container.getContainerId())
                    .withTimeout(STOP_SECONDS)
                    .exec();
        }
    }

    @Override
    public void kill() {
        if (container.isRunning()) {
            container
                    .getDockerClient()
                    .killContainerCmd(container.getContainerId())
                    .exec();
        }
    }

    @Override
    public void restart() {
        stop();
        container
                .getDockerClient()
                .startContainerCmd(container.getContainerId())
                .exec();
    }

    @Override
    public void close() {
        container.stop();
    }
}
