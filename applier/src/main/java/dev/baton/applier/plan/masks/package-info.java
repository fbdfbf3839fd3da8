/** Replaces the values of masked columns in row images, and refuses masks that a table cannot take. */
@NullMarked
package dev.baton.applier.plan.masks;

import org.jspecify.annotations.NullMarked;
