/** Times baton against a native replica. Run by {@code it/bench}, never by the build. */
@NullMarked
package dev.baton.it.bench;

import org.jspecify.annotations.NullMarked;
