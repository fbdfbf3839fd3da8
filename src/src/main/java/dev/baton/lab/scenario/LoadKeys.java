package dev.baton.lab.scenario;

import dev.baton.channel.control.DynamicOptionValues;
import dev.baton.config.Values;
import dev.baton.lab.GeneratedLoad;
import dev.baton.lab.Load;
import dev.baton.lab.LoadSchedule;
import dev.baton.lab.RecordedLoad;
import dev.baton.text.Figures;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.Locale;

/** Reads the load that a scenario's {@code [lab]} section describes. */
record LoadKeys(LabSection keys, Path scenario) {
    static final List<String> NAMES = List.of(
            "profile",
            "rate",
            "duration",
            "start-rate",
            "burst-rate",
            "burst-length",
            "burst-every",
            "huge-rows",
            "rows",
            "row-size",
            "clients",
            "binlog",
            "setup",
            "speed");

    private static final Duration LONGEST = Duration.ofDays(1);
    private static final Duration SHORTEST = Duration.ofMillis(10);
    private static final int MAX_RATE = 1_000_000;
    private static final int MAX_ROWS = 1_000_000_000;
    private static final int MAX_ROW_SIZE = 1 << 20;
    private static final int MAX_CLIENTS = 100;
    private static final int MAX_BURSTS = 10_000;
    private static final int DEFAULT_CLIENTS = 8;
    private static final int DEFAULT_ROW_SIZE = 100;

    private enum Profile {
        STEADY,
        BURST,
        RAMP,
        HUGE,
        RECORDED
    }

    /** Call it last, since it refuses the keys that are left. */
    static Load read(LabSection keys, Path scenario) throws IOException {
        Profile profile = keys.required("profile", "steady", text -> Values.choice(text, Profile.values()));
        LoadKeys reader = new LoadKeys(keys, scenario);
        Load load = switch (profile) {
            case STEADY -> reader.steady();
            case BURST -> reader.burst();
            case RAMP -> reader.ramp();
            case HUGE -> reader.huge();
            case RECORDED -> reader.recorded();
        };
        keys.refuseRest("profile " + profile.name().toLowerCase(Locale.ROOT));
        if (load.transactions() == 0) {
            throw keys.refuse("this load has no transactions.");
        } else if (load.seconds() > LONGEST.toSeconds()) {
            throw keys.refuse("this load takes " + Figures.time(load.seconds())
                    + ", and the limit is 24 h. Name fewer files, or raise speed.");
        }
        return load;
    }

    private Load steady() {
        double rate = keys.required("rate", "1000", LoadKeys::rate);
        double seconds = seconds("duration", "30s");
        return generated(perSecond(rate) + " for " + Figures.time(seconds), LoadSchedule.steady(rate, seconds), 0);
    }

    private Load burst() {
        double rate = keys.last("rate", LoadKeys::rate).orElse(0.0);
        double burstRate = keys.required("burst-rate", "2000", LoadKeys::rate);
        double length = seconds("burst-length", "2s");
        double seconds = seconds("duration", "30s");
        double period = keys.last("burst-every", LoadKeys::seconds).orElse(seconds);
        if (length > period || period > seconds) {
            throw keys.refuse("burst-length must fit into burst-every, and that into duration.");
        } else if (seconds / period > MAX_BURSTS) {
            throw keys.refuse("these are over " + Figures.count(MAX_BURSTS) + " bursts. Raise burst-every.");
        }
        return generated(
                "%s for %s, but %s for %s in every %s"
                        .formatted(
                                perSecond(rate),
                                Figures.time(seconds),
                                Figures.number(burstRate),
                                Figures.time(length),
                                Figures.time(period)),
                LoadSchedule.bursts(rate, burstRate, length, period, seconds),
                0);
    }

    private Load ramp() {
        double from = keys.last("start-rate", LoadKeys::rate).orElse(0.0);
        double to = keys.required("rate", "1000", LoadKeys::rate);
        double seconds = seconds("duration", "30s");
        return generated(
                "From " + Figures.number(from) + " to " + perSecond(to) + " in " + Figures.time(seconds),
                LoadSchedule.ramp(from, to, seconds),
                0);
    }

    private Load huge() {
        int rows = keys.required("huge-rows", "1000000", text -> Values.count(text, MAX_ROWS));
        double rate = keys.last("rate", LoadKeys::rate).orElse(0.0);
        double seconds = rate > 0 ? seconds("duration", "30s") : 0;
        String beside = rate > 0 ? ", beside " + perSecond(rate) + " for " + Figures.time(seconds) : "";
        return generated(
                "One transaction of " + Figures.count(rows) + " rows" + beside,
                LoadSchedule.steady(rate, seconds),
                rows);
    }

    private Load generated(String pace, LoadSchedule schedule, int hugeRows) {
        boolean scheduled = schedule.transactions() > 0;
        int rows = keys.last("rows", text -> Values.count(text, MAX_ROWS)).orElse(1);
        int rowSize = keys.last("row-size", LoadKeys::rowSize).orElse(DEFAULT_ROW_SIZE);
        int clients =
                keys.last("clients", text -> Values.count(text, MAX_CLIENTS)).orElse(DEFAULT_CLIENTS);
        String each = scheduled ? "Each inserts " + Figures.counted(rows, "row") + " of " : "Each row has ";
        return new GeneratedLoad(
                pace + ". " + each + Figures.bytes(rowSize) + ".", schedule, clients, rows, rowSize, hugeRows);
    }

    private Load recorded() throws IOException {
        List<Path> logs = keys.all("binlog", this::file);
        List<Path> setup = keys.all("setup", this::file);
        double speed = keys.last("speed", LoadKeys::rate).orElse(1.0);
        if (logs.isEmpty() || speed == 0) {
            throw keys.refuse("it needs a line such as binlog = binlog.000007, and a speed above 0.");
        }
        return new RecordedLoad(logs, setup, speed);
    }

    private Path file(String name) {
        Path file = scenario.resolveSibling(name);
        if (!Files.isRegularFile(file)) {
            throw new IllegalArgumentException(
                    "there is no file " + file + ". A relative path starts at the scenario's folder.");
        }
        return file;
    }

    private double seconds(String name, String example) {
        return keys.required(name, example, LoadKeys::seconds);
    }

    private static double seconds(String text) {
        return time(text).toNanos() / 1e9;
    }

    static Duration time(String text) {
        Duration time = DynamicOptionValues.time(text);
        if (time.compareTo(SHORTEST) < 0 || time.compareTo(LONGEST) > 0) {
            throw Values.refuse(text, "a time from 10ms to 24h");
        }
        return time;
    }

    /** 1.000 is a thousand to some and one to others. */
    private static double rate(String text) {
        if (!text.matches("\\d{1,7}(\\.\\d{1,6})?")
                || text.matches("[1-9]\\d{0,2}\\.\\d{3}")
                || Double.parseDouble(text) > MAX_RATE) {
            throw Values.refuse(text, "a number up to " + MAX_RATE + " without grouping or unit, such as 1000 or 0.5");
        }
        return Double.parseDouble(text);
    }

    private static int rowSize(String text) {
        long size = Values.size(text);
        if (size > MAX_ROW_SIZE) {
            throw Values.refuse(text, "a size up to 1M");
        }
        return (int) size;
    }

    private static String perSecond(double rate) {
        return Figures.number(rate) + " transactions a second";
    }
}
