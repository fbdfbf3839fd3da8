/** Events, GTIDs, log files and transaction boundaries, as data. Uses support and error, and never JDBC. */
@NullMarked
package dev.baton.applier.binlog;

import org.jspecify.annotations.NullMarked;
