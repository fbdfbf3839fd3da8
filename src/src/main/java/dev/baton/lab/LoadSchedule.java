package dev.baton.lab;

import static java.util.Objects.requireNonNull;

import java.util.NavigableMap;
import java.util.TreeMap;

/** When each transaction of a load is due. */
public final class LoadSchedule {
    /** A span in which the rate goes evenly from one value to another. */
    private record Phase(double start, double before, double seconds, double fromRate, double toRate) {
        double transactions() {
            return seconds * (fromRate + toRate) / 2;
        }

        /** Solves count = fromRate * t + slope * t * t / 2, in the form that also holds for a slope of zero. */
        double due(double count) {
            double slope = (toRate - fromRate) / seconds;
            return start + 2 * count / (fromRate + Math.sqrt(Math.max(0, fromRate * fromRate + 2 * slope * count)));
        }
    }

    /** By the number of transactions before each. Phases without any are left out. */
    private final NavigableMap<Double, Phase> phases = new TreeMap<>();

    private double seconds;
    private double transactions;

    private LoadSchedule() {}

    public static LoadSchedule steady(double rate, double seconds) {
        return ramp(rate, rate, seconds);
    }

    public static LoadSchedule ramp(double fromRate, double toRate, double seconds) {
        LoadSchedule schedule = new LoadSchedule();
        schedule.add(seconds, fromRate, toRate);
        return schedule;
    }

    /** The bursts are in the middle of their periods, so that the state before and after each can be seen. */
    public static LoadSchedule bursts(double rate, double burstRate, double length, double period, double seconds) {
        LoadSchedule schedule = new LoadSchedule();
        schedule.add(Math.min((period - length) / 2, seconds), rate, rate);
        while (schedule.seconds < seconds - 1e-9) {
            schedule.add(Math.min(length, seconds - schedule.seconds), burstRate, burstRate);
            schedule.add(Math.min(period - length, seconds - schedule.seconds), rate, rate);
        }
        return schedule;
    }

    private void add(double length, double fromRate, double toRate) {
        Phase phase = new Phase(seconds, transactions, length, fromRate, toRate);
        if (phase.transactions() > 0) {
            phases.put(transactions, phase);
            transactions += phase.transactions();
        }
        seconds += length;
    }

    public long transactions() {
        return (long) (transactions + 1e-6);
    }

    double seconds() {
        return seconds;
    }

    /** The second at which the transaction of this number, from 1, is due. */
    double due(long number) {
        double count = Math.min((double) number, transactions);
        Phase phase = requireNonNull(phases.lowerEntry(count)).getValue();
        return phase.due(count - phase.before());
    }
}
