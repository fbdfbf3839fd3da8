/** Options from the command line and from files. Uses text and the library. */
@NullMarked
package dev.baton.config;

import org.jspecify.annotations.NullMarked;
