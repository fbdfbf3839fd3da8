/** Runs channels as the tasks of a Kafka Connect connector. Uses admin and the areas before it. */
@NullMarked
package dev.baton.connect;

import org.jspecify.annotations.NullMarked;
