/**
 * Turns events into steps: filters, tables to lock, type checks, conversions, and the rules on columns and rows. It
 * writes nothing and holds no connection. Uses schema and the areas before it.
 */
@NullMarked
package dev.baton.applier.plan;

import org.jspecify.annotations.NullMarked;
