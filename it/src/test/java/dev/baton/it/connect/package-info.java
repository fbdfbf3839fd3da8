/** The connector on a real Kafka broker and real Connect workers. */
@NullMarked
package dev.baton.it.connect;

import org.jspecify.annotations.NullMarked;
