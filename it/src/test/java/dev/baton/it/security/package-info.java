/** TLS, passwords, grants, file modes and awkward names, on real servers. */
@NullMarked
package dev.baton.it.security;

import org.jspecify.annotations.NullMarked;
