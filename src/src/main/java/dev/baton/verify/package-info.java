/** Compares a target with its sources while all are live. */
@NullMarked
package dev.baton.verify;

import org.jspecify.annotations.NullMarked;
