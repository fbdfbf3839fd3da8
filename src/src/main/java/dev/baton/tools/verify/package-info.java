/** Compares a target with its sources while all are live. */
@NullMarked
package dev.baton.tools.verify;

import org.jspecify.annotations.NullMarked;
