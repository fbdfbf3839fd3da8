package dev.baton.applier.types;

/**
 * The fields of a DATE, TIME, DATETIME or TIMESTAMP (in UTC). Those that a type lacks are 0, as are all of a zero date.
 * The date need not exist, and a TIME's hours run to 838.
 */
public record Temporal(boolean negative, int year, int month, int day, int hour, int minute, int second, int micros) {}
