/** The seeded fault harness: a live load, random faults, and a reader that watches the target. */
@NullMarked
package dev.baton.it.chaos;

import org.jspecify.annotations.NullMarked;
