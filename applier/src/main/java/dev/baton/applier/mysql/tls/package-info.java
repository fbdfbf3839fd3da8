/** TLS for both protocols, with the options of MySQL's client. */
@NullMarked
package dev.baton.applier.mysql.tls;

import org.jspecify.annotations.NullMarked;
