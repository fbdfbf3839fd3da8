/** The rules on tables, columns and rows. */
@NullMarked
package dev.baton.applier.plan.rules;

import org.jspecify.annotations.NullMarked;
