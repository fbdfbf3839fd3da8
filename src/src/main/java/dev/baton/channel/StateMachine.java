package dev.baton.channel;

import dev.baton.channel.status.ChannelState;
import java.time.Duration;

/** Holds a {@link ChannelState}, and changes it only as the table of transitions allows. For any thread. */
final class StateMachine {
    private volatile ChannelState state;

    StateMachine(ChannelState first) {
        state = first;
    }

    ChannelState state() {
        return state;
    }

    /** Returns false, and stays as it is, if the table has no such transition. */
    synchronized boolean moveTo(ChannelState next) {
        if (!state.canBecome(next)) {
            return false;
        }
        state = next;
        notifyAll();
        return true;
    }

    /** It may also return earlier. */
    @SuppressWarnings("WaitNotInLoop")
    synchronized void awaitChange(ChannelState seen, Duration limit) throws InterruptedException {
        if (state == seen) {
            wait(limit.toMillis());
        }
    }
}
