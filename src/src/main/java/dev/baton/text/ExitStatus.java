package dev.baton.text;

/** What a command tells the shell. */
public final class ExitStatus {
    public static final int DONE = 0;

    /** Replication has stopped, or a check has found something. */
    public static final int STOPPED = 1;

    public static final int WRONG_USAGE = 2;

    private ExitStatus() {}
}
