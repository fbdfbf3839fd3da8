package dev.baton.it.bench;

import dev.baton.it.harness.Server;
import dev.baton.lab.sandbox.Programs;
import java.util.ArrayList;
import java.util.List;

/** One of the sysbench program's own loads. */
record Sysbench(String script, String distribution, int tables, int rows, int transactions) implements Load {
    @Override
    public String name() {
        return "%s-%s-%dx%d-%d".formatted(script, distribution, tables, rows, transactions);
    }

    @Override
    public void prepare(Server source) {
        Programs.run(command(source, "--threads=2", "prepare"));
    }

    @Override
    public void run(Server source) {
        Programs.run(command(source, "--threads=" + Clients.COUNT, "--time=0", "--events=" + transactions, "run"));
    }

    void runAtRate(Server source, int perSecond, long seconds) {
        Programs.run(command(source, "--threads=" + Clients.COUNT, "--time=" + seconds, "--rate=" + perSecond, "run"));
    }

    private List<String> command(Server source, String... rest) {
        List<String> command = new ArrayList<>(List.of(
                "sysbench",
                script,
                "--db-driver=mysql",
                "--mysql-host=" + source.host(),
                "--mysql-port=" + source.port(),
                "--mysql-user=root",
                "--mysql-db=" + DATABASE,
                "--tables=" + tables,
                "--table-size=" + rows,
                "--rand-seed=1",
                "--rand-type=" + distribution,
                "--rand-pareto-h=0.1"));
        command.addAll(List.of(rest));
        return command;
    }
}
