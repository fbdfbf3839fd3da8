/** The target server: its pool, its sessions, its account and its errors. */
@NullMarked
package dev.baton.applier.mysql.target;

import org.jspecify.annotations.NullMarked;
