/** The source's tables at each point of its log. */
@NullMarked
package dev.baton.applier.schema.source;

import org.jspecify.annotations.NullMarked;
