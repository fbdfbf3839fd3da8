/** The IO stage: connects to a source as a replica, and copies its binary log into a relay log. */
@NullMarked
package dev.baton.io.source;

import org.jspecify.annotations.NullMarked;
