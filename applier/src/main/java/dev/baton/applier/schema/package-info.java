/**
 * Table definitions of target and source, and the one SQL lexer and DDL parser. Uses mysql and the areas before it.
 */
@NullMarked
package dev.baton.applier.schema;

import org.jspecify.annotations.NullMarked;
