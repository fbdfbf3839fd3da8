/** What a repair adds to a copy: comparing a chunk with the target's rows, and keeping those that it replaces. */
@NullMarked
package dev.baton.copy.repair;

import org.jspecify.annotations.NullMarked;
