/** How one channel is applied. */
@NullMarked
package dev.baton.applier.options;

import org.jspecify.annotations.NullMarked;
