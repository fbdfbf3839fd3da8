/** Tries column types and values against each other with the applier's rules, writing nothing. */
@NullMarked
package dev.baton.applier.trial;

import org.jspecify.annotations.NullMarked;
