/** The live page, the metrics and the health check; and the plots and templates that reports share with them. */
@NullMarked
package dev.baton.admin.web;

import org.jspecify.annotations.NullMarked;
