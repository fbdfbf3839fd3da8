/** Column types and conversions, judged by real servers. */
@NullMarked
package dev.baton.it.types;

import org.jspecify.annotations.NullMarked;
