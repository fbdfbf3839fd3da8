/** The definitions of the source's tables, and what each logged DDL statement does to them. Only {@code SourceSchemaReader} does I/O. */
@NullMarked
package dev.baton.applier.history;

import org.jspecify.annotations.NullMarked;
