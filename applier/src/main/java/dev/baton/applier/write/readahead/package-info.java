/** Has the target read the pages that the next rows need, on many connections, while one writes. It changes no result. */
@NullMarked
package dev.baton.applier.write.readahead;

import org.jspecify.annotations.NullMarked;
