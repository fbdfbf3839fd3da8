/** Tests of what is shipped: the archive, the library, and the formats that an upgrade must open. */
@NullMarked
package dev.baton.it.install;

import org.jspecify.annotations.NullMarked;
