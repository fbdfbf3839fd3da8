/** Which column types may replicate to which, and how their values are converted. */
@NullMarked
package dev.baton.applier.types;

import org.jspecify.annotations.NullMarked;
