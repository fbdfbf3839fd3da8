/** TLS for both of baton's protocols, and files that only their owner may read. */
@NullMarked
package dev.baton.applier.security;

import org.jspecify.annotations.NullMarked;
