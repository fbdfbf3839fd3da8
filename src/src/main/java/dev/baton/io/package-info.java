/** The IO stage and the relay log. Uses config and the areas before it. */
@NullMarked
package dev.baton.io;

import org.jspecify.annotations.NullMarked;
