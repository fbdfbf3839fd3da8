/** Why replication stops, with MySQL's error numbers. Uses support. */
@NullMarked
package dev.baton.applier.error;

import org.jspecify.annotations.NullMarked;
