/** Binlog and relay files on disk, read as one log once they are proven to follow one another. */
@NullMarked
package dev.baton.applier.binlog.files;

import org.jspecify.annotations.NullMarked;
