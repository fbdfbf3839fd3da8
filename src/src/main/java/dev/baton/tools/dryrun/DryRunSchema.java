package dev.baton.tools.dryrun;

import dev.baton.applier.binlog.TableMap;
import dev.baton.applier.engine.LiveTargetSchema;
import dev.baton.applier.mysql.target.Target;
import dev.baton.applier.plan.Step;
import dev.baton.applier.plan.options.ApplierOptions;
import dev.baton.applier.plan.rows.MappedTable;
import dev.baton.applier.plan.rows.TablePlan;
import dev.baton.applier.plan.rows.TablePlanning;
import dev.baton.applier.support.Clock;
import dev.baton.applier.support.OwnerOnly;
import dev.baton.applier.support.TempFolder;
import dev.baton.applier.write.rows.sql.Triggers;
import dev.baton.filters.TableName;
import java.io.IOException;
import java.io.OutputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;
import java.sql.SQLException;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.UUID;
import java.util.WeakHashMap;
import org.jspecify.annotations.Nullable;

/** The target as it would be by now: without the tables that DDL has changed, and with the log's prepared XA. */
final class DryRunSchema extends LiveTargetSchema {
    private final TempFolder folder;
    private final boolean writesRowImages;
    private final Set<TableName> redefined = new HashSet<>();
    private final Map<MappedTable, String> refusals = new WeakHashMap<>();
    private final Map<String, Path> prepared = new HashMap<>();

    DryRunSchema(
            ApplierOptions options,
            Target target,
            TablePlanning planning,
            TempFolder folder,
            boolean writesRowImages,
            Clock clock) {
        super(options, target, planning, planning, writesRowImages, clock);
        this.folder = folder;
        this.writesRowImages = writesRowImages;
    }

    @Override
    public TablePlan plan(TableMap source, int sourceVersion, TableName name) throws SQLException {
        TablePlan plan = super.plan(source, sourceVersion, name);
        if (!writesRowImages) {
            // The SQL writer would refuse at the first row.
            Triggers.requireNone(plan.target().definition());
        }
        return plan;
    }

    @Override
    public boolean isReady(MappedTable table) {
        return !redefined.contains(table.target()) && !refusals.containsKey(table);
    }

    /** No DDL runs, so what has been read of the target stays true. */
    @Override
    public void forget() {}

    void redefine(List<TableName> tables) {
        redefined.addAll(tables);
    }

    void refuse(MappedTable table, String reason) {
        refusals.put(table, reason);
    }

    @Nullable
    String refusalOf(MappedTable table) {
        return refusals.get(table);
    }

    void store(Step.XaPart part) throws IOException {
        Path file =
                part.number() == 0 ? OwnerOnly.file(folder.file("xa-" + UUID.randomUUID())) : prepared.get(part.xid());
        prepared.put(part.xid(), Files.write(file, part.bytes(), StandardOpenOption.APPEND));
    }

    void forgetXa(String xid) throws IOException {
        Path file = prepared.remove(xid);
        if (file != null) {
            Files.delete(file);
        }
    }

    @Override
    public boolean readPreparedXa(String xid, OutputStream out) throws SQLException, IOException {
        Path file = prepared.get(xid);
        return file != null ? Files.copy(file, out) > 0 : super.readPreparedXa(xid, out);
    }

    int stillPrepared() {
        return prepared.size();
    }
}
