/** The commands that show and steer a channel through its relay folder. */
@NullMarked
package dev.baton.operate;

import org.jspecify.annotations.NullMarked;
