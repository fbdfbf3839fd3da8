/** Prints reports: aligned text for people, and JSON for programs. */
@NullMarked
package dev.baton.report;

import org.jspecify.annotations.NullMarked;
