package dev.baton.channel.control;

import dev.baton.copy.scan.SourcePosition;

/**
 * Where the two logs ended when a channel was cut over.
 *
 * @param wayBackStart the end of the target's log as a value of {@code --start}, or empty if it has no log
 */
public record CutoverRecord(SourcePosition sourceEnd, String wayBackStart) {
    static CutoverRecord parse(String text) {
        int newline = text.indexOf('\n');
        return new CutoverRecord(SourcePosition.parse(text.substring(newline + 1)), text.substring(0, newline));
    }

    String encode() {
        return wayBackStart + "\n" + sourceEnd.encode();
    }
}
