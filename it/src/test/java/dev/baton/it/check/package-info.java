/** The commands that look and write nothing: check, explain, the dry run and inspect. */
@NullMarked
package dev.baton.it.check;

import org.jspecify.annotations.NullMarked;
