package dev.baton.applier.binlog;

/**
 * A place between two transactions at which reading can go on at once.
 *
 * @param file with {@code offset}, the place in the file that was read, which for a relay log is not the source's
 * @param sourceFile with {@code sourceOffset}, the same place in the source's log
 */
public record Bookmark(String file, long offset, FormatDescription format, String sourceFile, long sourceOffset) {
    public static Bookmark before(Event event, String sourceFile, long sourceOffset) {
        return new Bookmark(event.file(), event.offset(), event.format(), sourceFile, sourceOffset);
    }

    public static Bookmark after(Event event, String sourceFile, long sourceOffset) {
        return new Bookmark(
                event.file(), event.offset() + event.bytes().length, event.format(), sourceFile, sourceOffset);
    }
}
