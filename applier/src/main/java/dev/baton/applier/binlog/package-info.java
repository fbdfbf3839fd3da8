/** The binary log's format: events as data, and how to read and build them. */
@NullMarked
package dev.baton.applier.binlog;

import org.jspecify.annotations.NullMarked;
