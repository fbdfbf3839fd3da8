package dev.baton.tools.check;

import dev.baton.applier.binlog.ColumnSet;
import dev.baton.applier.binlog.TableMap;
import dev.baton.applier.error.ErrorNumber;
import dev.baton.applier.error.StopException;
import dev.baton.applier.plan.options.ApplierOptions;
import dev.baton.applier.plan.rows.SourceValue;
import dev.baton.applier.plan.rows.TablePlanning;
import dev.baton.applier.plan.types.Semantics;
import dev.baton.applier.schema.ColumnDefinition;
import dev.baton.applier.schema.TableDefinition;
import dev.baton.channel.checks.Finding;
import dev.baton.channel.checks.Finding.Level;
import dev.baton.channel.checks.Finding.Topic;
import dev.baton.copy.scan.RowMetadata;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashSet;
import java.util.List;
import java.util.Set;

/** Pairs a table's columns as the applier will, and finds those that end in the wrong place or in none. */
final class TableCheck {
    private static final int NOWHERE = -1;

    final List<Finding> findings = new ArrayList<>();

    private final ApplierOptions options;
    private final TablePlanning planning;
    private final RowMetadata metadata;
    private final TableDefinition source;
    private final TableDefinition target;
    private final int[] places;
    private final Set<Integer> fed = new HashSet<>();
    private boolean hasSourceColumn;

    TableCheck(
            ApplierOptions options,
            TablePlanning planning,
            RowMetadata metadata,
            TableDefinition source,
            TableDefinition target) {
        this.options = options;
        this.planning = planning;
        this.metadata = metadata;
        this.source = source;
        this.target = target;
        places = new int[source.columns().size()];
    }

    /** The index of the target's column that gets this source column's values, or -1. */
    int placeOf(int column) {
        return places[column];
    }

    /** The target's columns that get values, from the source or as its {@code --source-column}. */
    ColumnSet fed() {
        return ColumnSet.of(fed);
    }

    /** @param created whether the target's table is only what the first copy would make of the source's */
    void pairColumns(int sourceVersion, boolean created) {
        Arrays.fill(places, NOWHERE);
        TableMap map = metadata.logged(source);
        try {
            int[] sources = planning.pair(map, sourceVersion, target, stop -> add(Topic.TABLE, stop));
            for (int place = 0; place < sources.length; place++) {
                if (sources[place] >= 0) {
                    places[sources[place]] = place;
                    fed.add(place);
                }
            }
            SourceValue origin = planning.sourceValueOf(source.name(), target);
            if (origin != null) {
                hasSourceColumn = true;
                fed.add(origin.column());
            }
            checkPlaces();
            if (!created) {
                checkUnfed();
            }
            if (findings.stream().noneMatch(Finding::fails)) {
                planning.plan(map, sourceVersion, target, null);
            }
        } catch (StopException e) {
            // Each refused type has a finding of its own.
            if (e.errorNumber() != ErrorNumber.CONVERSION_REFUSED) {
                add(Topic.TABLE, e);
            }
        }
    }

    private void add(Topic topic, StopException stop) {
        if (stop.getCause() != null) {
            throw stop;
        }
        findings.add(Finding.of(Level.PROBLEM, topic, stop));
    }

    private void checkPlaces() {
        int shift = (target.hasGeneratedKey() ? 1 : 0) - (source.hasGeneratedKey() ? 1 : 0);
        List<String> misplaced = new ArrayList<>();
        List<String> misplacedNatively = new ArrayList<>();
        List<String> dropped = new ArrayList<>();
        for (int column = 0; column < places.length; column++) {
            String name = source.columns().get(column).name();
            int namesake = target.indexOf(name);
            int position = column + shift;
            if (places[column] != NOWHERE && places[column] != namesake) {
                // Under safe semantics, --pair-column has asked for it.
                if (options.semantics() == Semantics.NATIVE) {
                    noteOtherName(name, places[column], namesake, misplaced);
                }
            } else if (places[column] == NOWHERE
                    && position >= target.columns().size()
                    && options.semantics() == Semantics.NATIVE) {
                dropped.add(name);
            } else if (namesake != NOWHERE && namesake != position && position >= 0) {
                misplacedNatively.add(
                        name + (position < target.columns().size() ? " into " + nameAt(position) : " nowhere"));
            }
        }
        String sameOrder = "Give the target's columns the source's order";
        if (!misplaced.isEmpty()) {
            findings.add(new Finding(
                    Level.PROBLEM,
                    Topic.COLUMN_ORDER,
                    "The column order differs. Where the types pass, a native replica silently writes "
                            + String.join(", ", misplaced) + ", and so does baton.",
                    sameOrder + ", or have them paired by name with --semantics=safe."));
        } else if (!misplacedNatively.isEmpty() && !hasSourceColumn) {
            findings.add(Finding.warning(
                    Topic.COLUMN_ORDER,
                    "The column order differs. Where the types pass, a native replica silently writes "
                            + String.join(", ", misplacedNatively) + "; baton pairs them rightly.",
                    sameOrder + " before a native replica gets this table."));
        }
        if (!dropped.isEmpty()) {
            findings.add(Finding.warning(
                    Topic.TABLE,
                    "The target has no place for " + String.join(", ", dropped) + ". The values are silently dropped.",
                    "Add what you want to keep on the target."));
        }
    }

    /** A column whose name is on neither side twice may just have been renamed. */
    private void noteOtherName(String name, int place, int namesake, List<String> misplaced) {
        if (namesake != NOWHERE || source.indexOf(nameAt(place)) != NOWHERE) {
            misplaced.add(name + " into " + nameAt(place));
        } else {
            findings.add(Finding.warning(
                    Topic.COLUMN_ORDER,
                    "Column " + name + " goes into " + nameAt(place) + ", by its position.",
                    "If that is not the same column, give the target's table the source's columns."));
        }
    }

    private void checkUnfed() {
        for (int place = 0; place < target.columns().size(); place++) {
            if (!fed.contains(place) && target.columns().get(place).filling() == ColumnDefinition.Filling.NOTHING) {
                findings.add(Finding.warning(
                        Topic.TABLE,
                        "Only the target has " + nameAt(place) + ", NOT NULL with no default, so new rows get 0 or ''.",
                        "Give it a default."));
            }
        }
    }

    private String nameAt(int place) {
        return target.columns().get(place).name();
    }
}
