/**
 * The SQL stage as a library. {@link dev.baton.applier.Applier} is where an embedder starts. Its areas, of which each may
 * use those before it: support, error, binlog, mysql, schema, plan, write, merge, engine.
 */
@NullMarked
package dev.baton.applier;

import org.jspecify.annotations.NullMarked;
