package dev.baton.channel.status;

import java.util.Comparator;
import java.util.Locale;
import java.util.stream.Stream;

/** The state of a channel, and of each of its stages. A channel is in the first of these that one of its stages is in. */
public enum ChannelState {
    /** By an error. It waits for {@code baton resume}. */
    STOPPED,
    /** It has lost its source or its target, and goes on when that is back. */
    RETRYING,
    STARTING,
    /** At a stopping point from {@code baton set}. */
    HELD,
    PAUSED,
    COPYING,
    RUNNING,
    /** Another baton runs the channel. */
    STANDING_BY,
    /** It has been told to end, and commits what it has begun. */
    ENDING,
    /** No process runs it. */
    ENDED;

    /** The table of transitions. */
    public boolean canBecome(ChannelState next) {
        return switch (this) {
            case STARTING, RETRYING, HELD, PAUSED, COPYING, RUNNING -> true;
            case STOPPED, STANDING_BY -> next == STARTING || next == ENDING || next == ENDED;
            case ENDING -> next == ENDED;
            case ENDED -> false;
        };
    }

    public static ChannelState ofStages(Stream<ChannelState> stages) {
        return stages.min(Comparator.naturalOrder()).orElse(STARTING);
    }

    /** Whether no standby may take it over. */
    public boolean holdsLock() {
        return this != STANDING_BY && this != ENDING && this != ENDED;
    }

    /** Whether it goes on by itself. */
    public boolean isMoving() {
        return this == STARTING || this == RETRYING || this == COPYING || this == RUNNING;
    }

    /** A pause or a stopping point is what an operator has asked for. A copy makes the lag unknown, but is no fault. */
    public boolean isWell() {
        return isWaiting() || this == RUNNING || this == COPYING;
    }

    public String word() {
        return name().toLowerCase(Locale.ROOT).replace('_', ' ');
    }

    /** Whether it waits because an operator has said so. */
    public boolean isWaiting() {
        return this == PAUSED || this == HELD;
    }
}
