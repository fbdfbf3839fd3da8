/** The SQL stage: applies a log's transactions to a target, each exactly once. */
@NullMarked
package dev.baton.applier;

import org.jspecify.annotations.NullMarked;
