/**
 * The commands that only read: check, verify, explain, inspect and the dry run. Uses admin and the areas before it.
 */
@NullMarked
package dev.baton.tools;

import org.jspecify.annotations.NullMarked;
