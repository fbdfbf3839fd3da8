/** The one lexer for SQL, and the parsers on it. */
@NullMarked
package dev.baton.applier.schema.sql;

import org.jspecify.annotations.NullMarked;
