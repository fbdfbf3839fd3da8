/** Connections to any MySQL server, and the quoting and running of SQL on them. */
@NullMarked
package dev.baton.applier.connection;

import org.jspecify.annotations.NullMarked;
