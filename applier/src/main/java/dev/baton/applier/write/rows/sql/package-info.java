/** Writes rows as plain INSERT, UPDATE and DELETE, with the result that MySQL's own row applier would have. */
@NullMarked
package dev.baton.applier.write.rows.sql;

import org.jspecify.annotations.NullMarked;
