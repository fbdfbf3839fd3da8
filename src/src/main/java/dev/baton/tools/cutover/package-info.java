/** Makes a target ready for the application, and ends its channels. It only reads the sources. */
@NullMarked
package dev.baton.tools.cutover;

import org.jspecify.annotations.NullMarked;
