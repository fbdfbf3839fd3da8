/** A program that embeds the SQL stage. It needs only the libraries baton-applier and baton-filters. */
@NullMarked
package dev.baton.example;

import org.jspecify.annotations.NullMarked;
