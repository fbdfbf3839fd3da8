/** Crashes, lost connections, damaged logs, loops and missing privileges, on real servers. */
@NullMarked
package dev.baton.it.faults;

import org.jspecify.annotations.NullMarked;
