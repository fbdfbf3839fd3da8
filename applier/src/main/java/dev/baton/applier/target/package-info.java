/** The target server: what it and the account allow, its sessions, and its errors. */
@NullMarked
package dev.baton.applier.target;

import org.jspecify.annotations.NullMarked;
