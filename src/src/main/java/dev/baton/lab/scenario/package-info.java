/** Reads and checks the file that describes a lag experiment. */
@NullMarked
package dev.baton.lab.scenario;

import org.jspecify.annotations.NullMarked;
