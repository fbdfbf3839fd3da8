/** Follows the source's definitions through its log, and gives table maps the names that the source does not log. */
@NullMarked
package dev.baton.applier.plan.history;

import org.jspecify.annotations.NullMarked;
