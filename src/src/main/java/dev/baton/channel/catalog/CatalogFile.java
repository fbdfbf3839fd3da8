package dev.baton.channel.catalog;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;

import dev.baton.applier.binlog.GtidSet;
import dev.baton.applier.binlog.Position;
import dev.baton.applier.plan.history.CatalogReading;
import dev.baton.applier.schema.source.SchemaRows;
import dev.baton.applier.support.AtomicFile;
import dev.baton.filters.TableName;
import java.io.BufferedReader;
import java.io.IOException;
import java.io.InputStream;
import java.io.InputStreamReader;
import java.net.URLDecoder;
import java.net.URLEncoder;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.FileTime;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import java.util.zip.GZIPInputStream;
import java.util.zip.GZIPOutputStream;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * A reading of the source's catalog, in a relay folder. Each line has three fields, URL-encoded: the two positions come
 * first, and then the rows of {@link SchemaRows}. It is gzipped, which also shows damage.
 */
final class CatalogFile {
    private static final Logger LOG = LoggerFactory.getLogger(CatalogFile.class);

    private final Path path;
    private @Nullable FileTime seen;
    private @Nullable CatalogReading reading;

    private CatalogFile(Path path) {
        this.path = path;
    }

    /** The one that is kept from the start of the relay log. */
    static CatalogFile first(Path folder) {
        return new CatalogFile(folder.resolve("relay.schema-first"));
    }

    static CatalogFile latest(Path folder) {
        return new CatalogFile(folder.resolve("relay.schema"));
    }

    boolean exists() {
        return path.toFile().exists();
    }

    void write(CatalogReading written) throws IOException {
        AtomicFile.write(path, out -> {
            GZIPOutputStream zipped = new GZIPOutputStream(out);
            for (Position position : List.of(written.before(), written.after())) {
                zipped.write(line(position.gtids().toString(), position.file(), Long.toString(position.offset())));
            }
            List<TableName> keys = new ArrayList<>(SchemaRows.keys(written.schema()));
            keys.add(SchemaRows.HEADER);
            for (TableName key : keys) {
                zipped.write(line(key.database(), key.table(), requireNonNull(SchemaRows.get(written.schema(), key))));
            }
            zipped.finish();
        });
    }

    private static byte[] line(String... fields) {
        return Stream.of(fields)
                .map(field -> URLEncoder.encode(field, UTF_8))
                .collect(Collectors.joining(" ", "", "\n"))
                .getBytes(UTF_8);
    }

    /** The same object until the file is written again. Null if it is missing or damaged. */
    @Nullable
    CatalogReading read() {
        try {
            FileTime modified = exists() ? Files.getLastModifiedTime(path) : null;
            if (!Objects.equals(modified, seen)) {
                seen = modified;
                reading = null;
                reading = modified == null ? null : parse();
            }
        } catch (IOException | RuntimeException e) {
            LOG.warn(
                    "{} cannot be read: {}. The IO stage reads the source's definitions anew when it starts.",
                    path,
                    e.toString());
        }
        return reading;
    }

    private CatalogReading parse() throws IOException {
        try (InputStream file = Files.newInputStream(path);
                BufferedReader in = new BufferedReader(new InputStreamReader(new GZIPInputStream(file), UTF_8))) {
            Position before = position(fields(in.readLine()));
            Position after = position(fields(in.readLine()));
            Map<TableName, String> rows = new HashMap<>();
            in.lines()
                    .map(CatalogFile::fields)
                    .forEach(row -> rows.put(new TableName(row.get(0), row.get(1)), row.get(2)));
            return new CatalogReading(
                    SchemaRows.parse(requireNonNull(rows.get(SchemaRows.HEADER)), rows), before, after);
        }
    }

    private static List<String> fields(String line) {
        return Stream.of(line.split(" ", -1))
                .map(field -> URLDecoder.decode(field, UTF_8))
                .toList();
    }

    private static Position position(List<String> fields) {
        return new Position(GtidSet.parse(fields.get(0)), fields.get(1), Long.parseLong(fields.get(2)));
    }
}
