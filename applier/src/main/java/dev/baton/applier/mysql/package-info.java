/**
 * Connections, TLS, quoting and server errors. The only area that touches the driver's own classes. Uses binlog and
 * the areas before it.
 */
@NullMarked
package dev.baton.applier.mysql;

import org.jspecify.annotations.NullMarked;
