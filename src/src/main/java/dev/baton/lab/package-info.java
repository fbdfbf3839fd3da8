/** Lag experiments and throwaway servers. Uses tools and the areas before it. */
@NullMarked
package dev.baton.lab;

import org.jspecify.annotations.NullMarked;
