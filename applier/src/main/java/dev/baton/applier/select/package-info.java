/** Which tables, columns, rows and kinds of change reach the target, beyond MySQL's own filters. */
@NullMarked
package dev.baton.applier.select;

import org.jspecify.annotations.NullMarked;
