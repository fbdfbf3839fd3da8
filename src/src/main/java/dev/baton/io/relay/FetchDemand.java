package dev.baton.io.relay;

/** What a copy in this process needs the IO stage to fetch beyond what its options say. Thread-safe. */
public final class FetchDemand {
    private volatile boolean beyondGoal;
    private volatile boolean beyondLimit;

    /** A copy ends later in the log than where the source stood at the start. */
    public void goBeyondGoal() {
        beyondGoal = true;
    }

    public void goBeyondLimit(boolean needed) {
        beyondLimit = needed;
    }

    public boolean isBeyondGoal() {
        return beyondGoal;
    }

    public boolean isBeyondLimit() {
        return beyondLimit;
    }
}
