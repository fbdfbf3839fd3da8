/** The target's table definitions. */
@NullMarked
package dev.baton.applier.schema;

import org.jspecify.annotations.NullMarked;
