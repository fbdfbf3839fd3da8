/** Filter tests that need servers of their own. */
@NullMarked
package dev.baton.it.filters;

import org.jspecify.annotations.NullMarked;
