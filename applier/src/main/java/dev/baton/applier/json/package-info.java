/** Turns MySQL's binary form of JSON into a tree or text, and text into that form. */
@NullMarked
package dev.baton.applier.json;

import org.jspecify.annotations.NullMarked;
