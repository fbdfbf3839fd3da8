/** Why replication stops. */
@NullMarked
package dev.baton.applier.error;

import org.jspecify.annotations.NullMarked;
