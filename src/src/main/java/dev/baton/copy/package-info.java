/**
 * The first copy: reads the source's tables, and writes them through the library's plans. Uses io and the areas
 * before it.
 */
@NullMarked
package dev.baton.copy;

import org.jspecify.annotations.NullMarked;
