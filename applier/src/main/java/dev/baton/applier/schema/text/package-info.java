/** The values in row images, as text for people. */
@NullMarked
package dev.baton.applier.schema.text;

import org.jspecify.annotations.NullMarked;
