package dev.baton.lab.sandbox;

/** A server could not be found, unpacked, started or stopped. The message is written for the user. */
public final class SandboxException extends RuntimeException {
    private static final long serialVersionUID = 1L;

    SandboxException(String message) {
        super(message);
    }

    SandboxException(String message, Exception cause) {
        super(message + ": " + cause, cause);
    }
}
