package dev.baton.copy.target;

import dev.baton.applier.binlog.ReopenException;
import dev.baton.applier.error.StopException;
import dev.baton.applier.merge.CopiedShards;
import dev.baton.applier.mysql.SqlWork;
import dev.baton.applier.mysql.target.TargetErrors;
import dev.baton.filters.TableName;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Function;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/** Collects the reasons why a copy cannot go ahead, so that all are reported at once. */
public final class Refusals {
    /** @param table the source's, if it is about one */
    public record Refusal(@Nullable TableName table, StopException stop) {}

    private final List<Refusal> all = new ArrayList<>();

    /** @param check fails with a {@link StopException} */
    public void collect(@Nullable TableName table, SqlWork check) throws SQLException {
        try {
            check.run();
        } catch (StopException e) {
            add(table, e);
        }
    }

    /** An error that may go away by itself is no verdict, and is thrown on. */
    void add(@Nullable TableName table, StopException stop) {
        if (isTransient(stop)) {
            throw stop;
        }
        all.add(new Refusal(table, stop));
    }

    public static boolean isTransient(StopException stop) {
        return CopiedShards.isWait(stop)
                || stop.getCause() instanceof ReopenException
                || (stop.getCause() instanceof SQLException e && TargetErrors.isTransient(e));
    }

    public List<Refusal> all() {
        return all;
    }

    public void throwIfAny() {
        if (!all.isEmpty()) {
            throw all.size() == 1
                    ? all.get(0).stop
                    : new StopException(
                            all.get(0).stop.errorNumber(), lines(StopException::summary), lines(StopException::remedy));
        }
    }

    private String lines(Function<StopException, String> part) {
        return all.stream().map(Refusal::stop).map(part).distinct().collect(Collectors.joining("\n  "));
    }
}
