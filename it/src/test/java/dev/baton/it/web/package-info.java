/** The lab, the live page and the metrics, on real servers and in a real browser. */
@NullMarked
package dev.baton.it.web;

import org.jspecify.annotations.NullMarked;
