package dev.baton.example;

import dev.baton.applier.Applier;
import dev.baton.applier.mysql.ServerAddress;
import dev.baton.applier.plan.options.ApplierOptions;
import dev.baton.filters.FilterRules;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;

/** Applies one database's changes from a binlog file. A second run with the same file applies nothing twice. */
public final class ApplyOneDatabase {
    private ApplyOneDatabase() {}

    /** The arguments are HOST PORT USER DATABASE FILE. The password comes from {@code TARGET_PASSWORD}. */
    public static void main(String... args) {
        String password = System.getenv().getOrDefault("TARGET_PASSWORD", "");
        ServerAddress target = new ServerAddress(args[0], Integer.parseInt(args[1]), args[2], password);
        ApplierOptions options = ApplierOptions.builder("example")
                .filters(new FilterRules(Map.of(FilterRules.Kind.DO_DB, List.of(args[3]))))
                .build();

        try (Applier applier = Applier.connect(target, options)) {
            applier.apply(List.of(Path.of(args[4])));
            System.out.println(applier.progress());
        }
    }
}
