/** Tests of baton verify, and of the row filters that it shares with the stream. */
@NullMarked
package dev.baton.it.verify;

import org.jspecify.annotations.NullMarked;
