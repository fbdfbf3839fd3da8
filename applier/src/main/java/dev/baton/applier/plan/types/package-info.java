/** Type compatibility, and the conversion of single values. */
@NullMarked
package dev.baton.applier.plan.types;

import org.jspecify.annotations.NullMarked;
