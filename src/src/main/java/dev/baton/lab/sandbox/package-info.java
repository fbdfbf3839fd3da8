/** Throwaway MySQL servers, as local processes, for the demo and the tests. */
@NullMarked
package dev.baton.lab.sandbox;

import org.jspecify.annotations.NullMarked;
