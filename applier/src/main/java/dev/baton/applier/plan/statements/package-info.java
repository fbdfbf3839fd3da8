/** Decides what the target runs for a logged statement. */
@NullMarked
package dev.baton.applier.plan.statements;

import org.jspecify.annotations.NullMarked;
