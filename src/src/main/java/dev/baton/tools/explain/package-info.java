/** Says why a pair of types or a filter decides as it does, with no server. */
@NullMarked
package dev.baton.tools.explain;

import org.jspecify.annotations.NullMarked;
