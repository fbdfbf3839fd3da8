/** Lists a log's events and rows, and sums them up. */
@NullMarked
package dev.baton.tools.inspect;

import org.jspecify.annotations.NullMarked;
