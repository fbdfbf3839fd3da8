/** Commands that reach a channel through the target, for when nobody knows which machine has its relay folder. */
@NullMarked
package dev.baton.admin.remote;

import org.jspecify.annotations.NullMarked;
