package dev.baton.applier.support;

import java.lang.annotation.Documented;

/**
 * Marks what a program that embeds the applier may use. All else is public only for baton's own packages. If a marked
 * type has marked members, only those belong to the API; otherwise all its public members do.
 */
@Documented
public @interface Api {}
