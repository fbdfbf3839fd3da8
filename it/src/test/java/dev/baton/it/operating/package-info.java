/** Status, pace and the commands that steer a replica, on real servers. */
@NullMarked
package dev.baton.it.operating;

import org.jspecify.annotations.NullMarked;
