package dev.baton.channel;

import static dev.baton.channel.status.ChannelState.COPYING;
import static dev.baton.channel.status.ChannelState.ENDED;
import static dev.baton.channel.status.ChannelState.ENDING;
import static dev.baton.channel.status.ChannelState.PAUSED;
import static dev.baton.channel.status.ChannelState.RETRYING;
import static dev.baton.channel.status.ChannelState.RUNNING;
import static dev.baton.channel.status.ChannelState.STANDING_BY;
import static dev.baton.channel.status.ChannelState.STARTING;
import static dev.baton.channel.status.ChannelState.STOPPED;
import static org.assertj.core.api.Assertions.assertThat;

import dev.baton.channel.status.ChannelState;
import java.util.ArrayList;
import java.util.EnumSet;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

class StateMachineTest {
    @Test
    void aStopOrAStandbyIsLeftOnlyByANewStartOrTheEnd() {
        assertThat(reachedFrom(STOPPED)).containsExactly(STARTING, ENDING, ENDED);
        assertThat(reachedFrom(STANDING_BY)).containsExactly(STARTING, ENDING, ENDED);
    }

    @Test
    void everyStateCanEndAndNothingUndoesThat() {
        assertThat(EnumSet.complementOf(EnumSet.of(ENDING, ENDED)))
                .allSatisfy(state -> assertThat(reachedFrom(state)).contains(ENDING, ENDED));
        assertThat(reachedFrom(ENDING)).containsExactly(ENDED);
        assertThat(reachedFrom(ENDED)).isEmpty();
    }

    @Test
    void aChannelIsInTheStateOfTheStageThatNeedsMoreAttention() {
        assertThat(ChannelState.ofStages(Stream.of(RETRYING, STOPPED))).isEqualTo(STOPPED);
        assertThat(ChannelState.ofStages(Stream.of(RETRYING, PAUSED))).isEqualTo(RETRYING);
        assertThat(ChannelState.ofStages(Stream.of(PAUSED, COPYING))).isEqualTo(PAUSED);
        assertThat(ChannelState.ofStages(Stream.of(RUNNING, COPYING))).isEqualTo(COPYING);
        assertThat(ChannelState.ofStages(Stream.of(ENDED, RUNNING))).isEqualTo(RUNNING);
    }

    private static List<ChannelState> reachedFrom(ChannelState first) {
        List<ChannelState> reached = new ArrayList<>();
        for (ChannelState next : ChannelState.values()) {
            StateMachine machine = new StateMachine(first);
            if (machine.moveTo(next)) {
                reached.add(machine.state());
            } else {
                assertThat(machine.state()).isEqualTo(first);
            }
        }
        return reached;
    }
}
