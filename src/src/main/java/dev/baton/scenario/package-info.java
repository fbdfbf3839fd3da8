/** Reads and checks the file that describes a lag experiment. */
@NullMarked
package dev.baton.scenario;

import org.jspecify.annotations.NullMarked;
