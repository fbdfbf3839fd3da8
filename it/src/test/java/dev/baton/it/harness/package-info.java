/** Real servers, baton itself, and ways to compare what they hold: what every integration test stands on. */
@NullMarked
package dev.baton.it.harness;

import org.jspecify.annotations.NullMarked;
