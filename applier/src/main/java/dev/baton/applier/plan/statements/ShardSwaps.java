package dev.baton.applier.plan.statements;

import static java.util.Objects.requireNonNull;

import dev.baton.applier.binlog.QueryEvent;
import dev.baton.applier.error.StopException;
import dev.baton.applier.mysql.Sql;
import dev.baton.applier.plan.rules.TableFilter;
import dev.baton.applier.schema.sql.Element;
import dev.baton.applier.schema.sql.Name;
import dev.baton.applier.schema.sql.ParsedStatement;
import dev.baton.applier.schema.sql.ParsedStatement.Form;
import dev.baton.filters.TableName;
import dev.baton.filters.WorkTable;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Predicate;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/**
 * Turns one shard's online schema change into the ALTER that it stands for. The shard's copy must not replace a table that
 * holds the rows of all, so it is filtered out. Its ALTER is kept, and runs on the shared table in place of the swap. If
 * that might give other rows than the tool's copy has, nothing is kept and the swap stops the channel.
 */
public final class ShardSwaps {
    private final TableFilter filter;
    private final TargetObjects target;
    private final DdlAdapter adapter;
    private final Map<TableName, ShardCopy> copies;
    private final Map<TableName, @Nullable ShardCopy> changes = new LinkedHashMap<>();

    /** @param copies those at the place in the log where this starts */
    public ShardSwaps(TableFilter filter, TargetObjects target, SourceTables source, Map<TableName, ShardCopy> copies) {
        this.filter = filter;
        this.target = target;
        this.copies = new HashMap<>(copies);
        adapter = new DdlAdapter(filter, target, source);
    }

    /**
     * Takes each statement that stands alone in the log.
     *
     * @return the ALTER to plan in its place, which is adapted already and may be empty; or null
     */
    public @Nullable QueryEvent follow(QueryEvent query, int version) {
        EditedText text = new SessionStatus(query, target.version()).text(target);
        ParsedStatement statement = text.parse();
        List<TableName> names = statement.names().stream()
                .map(name -> filter.rules().fold(name.in(query.database())))
                .toList();
        switch (statement.form()) {
            case CREATE_TABLE -> create(names.get(0), text.template(statement.name()), query.database());
            case ALTER_TABLE -> alter(query, version, text, statement.name(), names.get(0));
            case CREATE_TRIGGER -> {
                if (ProgramAdapter.isOfOnlineChange(statement)) {
                    NameScanner.tablesIn(text)
                            .forEach(name -> confirm(
                                    filter.rules().fold(name.in(names.get(1).database()))));
                }
            }
            case RENAME, ALTER_AND_RENAME, DROP -> {
                QueryEvent alter = statement.form() == Form.RENAME ? swap(query, names) : null;
                names.forEach(name -> put(name, null));
                return alter;
            }
            case DROP_DATABASE ->
                forget(copy -> copy.database().equals(names.get(0).table()));
            default -> {}
        }
        return null;
    }

    /** What to store with this transaction, with null for the copies that are gone. */
    public Map<TableName, @Nullable ShardCopy> takeChanges() {
        Map<TableName, @Nullable ShardCopy> taken = new LinkedHashMap<>(changes);
        changes.clear();
        return taken;
    }

    private void create(TableName name, @Nullable Name like, String database) {
        WorkTable work = filter.rules().routing().asWorkTableOfShard(name);
        if (work != null && work.isCopy() && filter.decide(work.original()).applies()) {
            boolean ghost = work.isGhost()
                    && like != null
                    && filter.rules().fold(like.in(database)).equals(work.original());
            put(name, new ShardCopy(ghost, "", new byte[0], null));
        }
    }

    private void confirm(TableName name) {
        ShardCopy copy = copies.get(name);
        if (copy != null && !copy.isToolsOwn()) {
            put(name, new ShardCopy(true, copy.database(), copy.status(), copy.alter()));
        }
    }

    private void alter(QueryEvent query, int version, EditedText text, Name spelt, TableName name) {
        forget(copy -> name.equals(originalOf(copy)));
        ShardCopy copy = copies.get(name);
        List<Element> elements = Element.of(text, spelt);
        // gh-ost passes the original's AUTO_INCREMENT value on in a statement of its own.
        if (copy == null || (elements.size() == 1 && elements.get(0).at(0).is("AUTO_INCREMENT"))) {
            return;
        }
        put(name, null);
        if (copy.alter() == null && text.cursor().at("ALTER") && keepsRows(elements)) {
            text.replace(spelt, Sql.name(requireNonNull(originalOf(name))));
            try {
                EditedText adapted =
                        adapter.adapt(query.withSql(text.edited()), version, table -> false, omission -> {});
                byte[] alter = adapted == null ? new byte[0] : adapted.edited();
                put(name, new ShardCopy(copy.isToolsOwn(), query.database(), query.status(), alter));
            } catch (StopException refusal) {
                // The change may never be finished, so only its swap stops. A cause is the target's failure to answer.
                if (refusal.getCause() != null) {
                    throw refusal;
                }
            }
        }
    }

    /** Whether an ALTER gives each row the values that it gets when it is inserted into the altered copy. */
    private static boolean keepsRows(List<Element> elements) {
        Set<String> dropped = elements.stream()
                .filter(Element::drops)
                .map(Element::columnName)
                .collect(Collectors.toSet());
        return elements.stream().noneMatch(Element::renamesColumn)
                && elements.stream().filter(Element::definesColumn).noneMatch(element -> {
                    ColumnSpec column = ColumnSpec.of(element);
                    return element.adds()
                            ? column.computesDefault() || column.counts() || dropped.contains(element.columnName())
                            : Set.of("TIMESTAMP", "DATETIME").contains(column.type());
                });
    }

    private @Nullable QueryEvent swap(QueryEvent query, List<TableName> names) {
        ShardCopy copy = names.size() == 4 ? copies.get(names.get(2)) : null;
        byte[] alter = copy == null ? null : copy.alter();
        if (copy == null || alter == null || !copy.isToolsOwn()) {
            return null;
        }
        boolean swaps = names.get(0).equals(names.get(3))
                && names.get(0).equals(originalOf(names.get(2)))
                && WorkTable.isOne(names.get(1));
        return swaps
                ? new QueryEvent(query.event(), query.threadId(), 0, copy.status(), copy.database(), alter, null)
                : null;
    }

    private @Nullable TableName originalOf(TableName copy) {
        WorkTable work = filter.rules().routing().asWorkTableOfShard(copy);
        return work == null ? null : work.original();
    }

    private void forget(Predicate<TableName> test) {
        copies.keySet().stream().filter(test).toList().forEach(name -> put(name, null));
    }

    private void put(TableName name, @Nullable ShardCopy copy) {
        if ((copy == null ? copies.remove(name) : copies.put(name, copy)) != null || copy != null) {
            changes.put(name, copy);
        }
    }
}
