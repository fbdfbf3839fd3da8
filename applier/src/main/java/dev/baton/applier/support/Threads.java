package dev.baton.applier.support;

/** Starts background work. */
public final class Threads {
    private Threads() {}

    /** The thread does not keep the JVM from ending. */
    public static Thread startDaemon(String name, Runnable work) {
        Thread thread = new Thread(work, name);
        thread.setDaemon(true);
        thread.start();
        return thread;
    }
}
