/** Works out what applying a log would do, and changes nothing. */
@NullMarked
package dev.baton.tools.dryrun;

import org.jspecify.annotations.NullMarked;
