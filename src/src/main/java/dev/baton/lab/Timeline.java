package dev.baton.lab;

import java.util.ArrayList;
import java.util.List;

/**
 * The samples of a trial, and the lag that follows from them. When a transaction was committed is read off the samples
 * of the source, so one clock times everything, and baton and a native replica are measured alike.
 */
final class Timeline {
    private final List<Sample> samples = new ArrayList<>();
    /** No sample before this one has seen the oldest unapplied transaction on the source. */
    private int firstAhead;

    Sample add(double seconds, Sample.Mark written, Sample.Mark received, Sample.Mark applied) {
        long oldest = applied.transactions() + 1;
        double lag = oldest > written.transactions() ? 0 : seconds - committed(oldest, seconds, written.transactions());
        Sample sample = new Sample(seconds, written, received, applied, lag);
        samples.add(sample);
        return sample;
    }

    /** The transactions that appeared between two samples are taken to be evenly spread. */
    private double committed(long number, double now, long writtenNow) {
        while (firstAhead < samples.size() && samples.get(firstAhead).written().transactions() < number) {
            firstAhead++;
        }
        boolean justNow = firstAhead == samples.size();
        double to = justNow ? now : samples.get(firstAhead).seconds();
        long upTo = justNow ? writtenNow : samples.get(firstAhead).written().transactions();
        double from = firstAhead == 0 ? 0 : samples.get(firstAhead - 1).seconds();
        long before =
                firstAhead == 0 ? 0 : samples.get(firstAhead - 1).written().transactions();
        return from + (to - from) * (number - before - 0.5) / (upTo - before);
    }

    List<Sample> samples() {
        return samples;
    }
}
