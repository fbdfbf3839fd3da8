/** Column types as SQL writes them, and character sets. */
@NullMarked
package dev.baton.applier.schema.types;

import org.jspecify.annotations.NullMarked;
