package dev.baton.copy.target;

import dev.baton.filters.TableName;
import java.util.Set;

/** Finished work that the log cannot keep exact. The tables have to be copied again. */
public record RecopyReason(Set<TableName> tables, String why) {}
