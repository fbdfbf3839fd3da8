/** The binary forms of decimals, reals, times and JSON. */
@NullMarked
package dev.baton.applier.binlog.value;

import org.jspecify.annotations.NullMarked;
