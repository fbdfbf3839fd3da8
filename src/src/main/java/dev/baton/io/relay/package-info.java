/** The relay log on disk, and log files given by name, as logs for the SQL stage to read. */
@NullMarked
package dev.baton.io.relay;

import org.jspecify.annotations.NullMarked;
