package dev.baton.filters;

/** Whether a change is applied, and the rule that decided it. */
public record Verdict(boolean applies, String reason) {}
