/** Tries column types and values against each other with the applier's rules, writing nothing. */
@NullMarked
package dev.baton.tools.types;

import org.jspecify.annotations.NullMarked;
