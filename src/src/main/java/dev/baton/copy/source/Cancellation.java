package dev.baton.copy.source;

import java.time.Duration;
import java.util.concurrent.CancellationException;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.TimeUnit;

/** Ends a copy's work with a {@link CancellationException}, once any thread has asked for that. */
final class Cancellation {
    private final CountDownLatch request = new CountDownLatch(1);

    void request() {
        request.countDown();
    }

    boolean isRequested() {
        return request.getCount() == 0;
    }

    void check() {
        if (isRequested()) {
            throw new CancellationException();
        }
    }

    void pause(Duration time) {
        try {
            if (request.await(time.toNanos(), TimeUnit.NANOSECONDS)) {
                throw new CancellationException();
            }
        } catch (InterruptedException e) {
            Thread.currentThread().interrupt();
            throw new CancellationException();
        }
    }
}
