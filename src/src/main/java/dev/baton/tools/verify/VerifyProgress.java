package dev.baton.tools.verify;

import static java.util.Objects.requireNonNull;

import dev.baton.applier.support.Digests;
import dev.baton.applier.support.OwnerOnly;
import dev.baton.config.UsageException;
import dev.baton.copy.scan.KeyRange;
import java.io.IOException;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** The file of {@code --resume-file}: how far each table was found equal. A later line replaces an earlier one. */
public final class VerifyProgress {
    /** @param next the range after the last that was compared, or null if none is left */
    record Place(@Nullable KeyRange next, long rows) {}

    private static final String END = "end";

    private final @Nullable Path file;
    private final Map<String, Place> places = new HashMap<>();
    private final Map<String, Place> unconfirmed = new LinkedHashMap<>();
    private final Map<String, TableFindings> findings = new HashMap<>();

    /**
     * @param file null to keep nothing
     * @param comparison names the servers and the rules, which must be those of the run that wrote the file
     */
    public VerifyProgress(@Nullable Path file, String comparison) throws IOException {
        this.file = file;
        String header = "baton verify " + Digests.of(comparison) + "\n";
        if (file == null) {
            return;
        } else if (Files.notExists(file) || Files.size(file) == 0) {
            Files.writeString(OwnerOnly.file(file), header);
        }
        String text = Files.readString(file, StandardCharsets.ISO_8859_1);
        if (!text.startsWith(header)) {
            throw new UsageException(
                    file + " is not from a verify with these servers and rules. Delete it, or name another file.");
        }
        // A kill may have cut the last line short.
        String whole = text.substring(0, text.lastIndexOf('\n') + 1);
        Files.writeString(file, whole);
        whole.lines()
                .skip(1)
                .map(line -> line.split(" ", 3))
                .forEach(fields -> places.put(
                        fields[0],
                        new Place(
                                fields[2].equals(END) ? null : KeyRange.decode(fields[2]), Long.parseLong(fields[1]))));
    }

    boolean isKept() {
        return file != null;
    }

    Place of(TablePair pair) {
        return places.getOrDefault(nameOf(pair), new Place(KeyRange.ALL, 0));
    }

    /** A range means nothing under another definition. */
    private static String nameOf(TablePair pair) {
        return Digests.of(pair.identity());
    }

    void reach(TablePair pair, TableFindings found, Place place) {
        if (file != null) {
            unconfirmed.put(nameOf(pair), place);
            findings.put(nameOf(pair), found);
        }
    }

    /** To be called when no key is in doubt. A table with a difference is compared again, so that it is reported. */
    void confirm() throws IOException {
        StringBuilder lines = new StringBuilder();
        unconfirmed.forEach((name, place) -> {
            if (requireNonNull(findings.remove(name)).report().outcome() == VerifyReport.Outcome.EQUAL) {
                lines.append(name + " " + place.rows + " " + (place.next == null ? END : place.next.encode()) + "\n");
            }
        });
        unconfirmed.clear();
        if (file != null && !lines.isEmpty()) {
            Files.writeString(file, lines, StandardOpenOption.APPEND);
        }
    }

    /** The next run starts from the beginning. */
    public void finish() throws IOException {
        if (file != null) {
            Files.delete(file);
        }
    }
}
