/** The model of the source's tables, judged by a real server. */
@NullMarked
package dev.baton.it.history;

import org.jspecify.annotations.NullMarked;
