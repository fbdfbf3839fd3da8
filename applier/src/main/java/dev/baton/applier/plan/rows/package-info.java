/** MySQL's check_table_map and tables to lock, the pairing of columns, and the conversion of rows. */
@NullMarked
package dev.baton.applier.plan.rows;

import org.jspecify.annotations.NullMarked;
