package dev.baton.tools.check;

import dev.baton.applier.schema.Collation;
import dev.baton.applier.schema.types.Charsets;
import java.util.Arrays;
import java.util.HashMap;
import java.util.List;
import java.util.Map;

/** Asks the target each question once, though every column's trial builds its own converters. For one thread. */
final class RememberedCharsets implements Charsets {
    private final Charsets server;
    private final Map<String, int[]> codePoints = new HashMap<>();
    private final Map<String, List<byte[]>> characters = new HashMap<>();

    RememberedCharsets(Charsets server) {
        this.server = server;
    }

    @Override
    public Collation collation(int id) {
        return server.collation(id);
    }

    @Override
    public int[] codePoints(String charset, byte[] prefix) {
        return codePoints.computeIfAbsent(
                charset + Arrays.toString(prefix), unused -> server.codePoints(charset, prefix));
    }

    @Override
    public List<byte[]> characters(String charset, int first) {
        return characters.computeIfAbsent(charset + " " + first, unused -> server.characters(charset, first));
    }
}
