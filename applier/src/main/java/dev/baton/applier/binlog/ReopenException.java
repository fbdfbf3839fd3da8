package dev.baton.applier.binlog;

import java.io.IOException;

/** A log cannot be read on from here, but it may be if it is opened anew at the checkpoint. */
public final class ReopenException extends IOException {
    private static final long serialVersionUID = 1L;

    public ReopenException(String why) {
        super(why);
    }
}
