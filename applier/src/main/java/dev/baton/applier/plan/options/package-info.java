/** How one channel is applied. */
@NullMarked
package dev.baton.applier.plan.options;

import org.jspecify.annotations.NullMarked;
