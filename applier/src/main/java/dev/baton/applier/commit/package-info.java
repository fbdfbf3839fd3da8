/** Groups transactions into commits, and writes each with its checkpoint. */
@NullMarked
package dev.baton.applier.commit;

import org.jspecify.annotations.NullMarked;
