package dev.baton.io.source;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.baton.applier.binlog.Position;
import dev.baton.applier.error.StopException;
import dev.baton.applier.support.AtomicFile;
import java.io.IOException;
import java.net.URLDecoder;
import java.net.URLEncoder;
import java.nio.file.Files;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
import java.util.List;
import java.util.Optional;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.slf4j.LoggerFactory;

/** The file by which an IO stage tells a SQL stage in another process what the source does not log. */
public final class LoggingFile {
    private static final String NAME = "relay.unlogged";

    private LoggingFile() {}

    static boolean differ(SourceLogging one, SourceLogging other) {
        return !text(one).equals(text(other));
    }

    /** Returns whether it could, which a full disk prevents. A source that logs everything has no file. */
    static boolean write(Path folder, SourceLogging logging) {
        try {
            if (logging.unlogged().isEmpty()) {
                Files.deleteIfExists(folder.resolve(NAME));
            } else {
                AtomicFile.writeUnsynced(
                        folder.resolve(NAME), out -> out.write(text(logging).getBytes(UTF_8)));
            }
            return true;
        } catch (IOException e) {
            LoggerFactory.getLogger(LoggingFile.class).debug("Writing {} failed", NAME, e);
            return false;
        }
    }

    /** A line for the server and one for each setting, each of two words and then databases. */
    private static String text(SourceLogging logging) {
        return line(logging.ignoresCase(), logging.logsOnlyRows(), logging.databases())
                + logging.unlogged().stream()
                        .map(setting -> line(setting.cause(), setting.allBut(), setting.databases()))
                        .collect(Collectors.joining());
    }

    private static String line(Object first, boolean second, List<String> databases) {
        return Stream.concat(Stream.of(first.toString(), String.valueOf(second)), databases.stream())
                .map(word -> URLEncoder.encode(word, UTF_8))
                .collect(Collectors.joining(" ", "", "\n"));
    }

    /** Only the parts that bear on which databases are logged. */
    public static Optional<SourceLogging> read(Path folder) {
        try {
            List<List<String>> lines = Files.readAllLines(folder.resolve(NAME)).stream()
                    .map(line -> Stream.of(line.split(" ", -1))
                            .map(word -> URLDecoder.decode(word, UTF_8))
                            .toList())
                    .toList();
            List<String> server = lines.get(0);
            return Optional.of(new SourceLogging(
                    "",
                    Boolean.parseBoolean(server.get(0)),
                    Boolean.parseBoolean(server.get(1)),
                    true,
                    lines.stream().skip(1).map(LoggingFile::setting).toList(),
                    List.of(),
                    server.subList(2, server.size()),
                    Position.UNKNOWN));
        } catch (NoSuchFileException e) {
            return Optional.empty();
        } catch (IOException | IllegalArgumentException | IndexOutOfBoundsException e) {
            throw new StopException(
                            folder.resolve(NAME) + " cannot be read.", "Restart baton fetch, which writes it anew.")
                    .causedBy(e);
        }
    }

    private static Unlogged setting(List<String> words) {
        return new Unlogged(
                Unlogged.Cause.valueOf(words.get(0)),
                Boolean.parseBoolean(words.get(1)),
                words.subList(2, words.size()));
    }
}
