/** The lexer and the parsers of SQL. They read statements and decide nothing: no filters, routes, target or I/O. */
@NullMarked
package dev.baton.applier.sql;

import org.jspecify.annotations.NullMarked;
