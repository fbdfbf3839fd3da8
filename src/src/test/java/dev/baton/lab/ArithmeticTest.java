package dev.baton.lab;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.within;

import java.io.IOException;
import java.io.PrintWriter;
import java.io.StringWriter;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.Random;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

/** Schedules and measurements, on a made-up clock. */
class ArithmeticTest {
    private static final Scenario.Variant CAPPED = new Scenario.Baton("=1+1", List.of());

    @Test
    void aRampSendsAQuarterOfItsTransactionsInItsFirstHalf() {
        LoadSchedule up = LoadSchedule.ramp(0, 200, 10);
        assertThat(up.transactions()).isEqualTo(1000);
        assertThat(up.due(250)).isCloseTo(5, within(1e-9));
        assertThat(LoadSchedule.ramp(200, 0, 10).due(750)).isCloseTo(5, within(1e-9));
    }

    @Test
    void burstsLieInTheMiddleOfTheirPeriods() {
        LoadSchedule bursts = LoadSchedule.bursts(0, 100, 2, 10, 20);
        assertThat(bursts.transactions()).isEqualTo(400);
        assertThat(List.of(bursts.due(1), bursts.due(200), bursts.due(201))).containsExactly(4.01, 6.0, 14.01);
    }

    @Test
    void everyScheduleIsInOrderAndWithinItsTime() {
        Random random = new Random(1);
        for (int i = 0; i < 300; i++) {
            double seconds = random.nextDouble(1, 20);
            double period = random.nextDouble(0.1, seconds);
            double one = random.nextInt(3) * random.nextDouble(40);
            double other = random.nextInt(3) * random.nextDouble(40);
            for (LoadSchedule schedule : List.of(
                    LoadSchedule.ramp(one, other, seconds),
                    LoadSchedule.bursts(
                            one, other, i % 9 == 0 ? period : random.nextDouble(period), period, seconds))) {
                double last = 0;
                for (long number = 1; number <= schedule.transactions(); number++) {
                    double due = schedule.due(number);
                    assertThat(due).isBetween(last, seconds + 1e-6);
                    last = due;
                }
            }
        }
    }

    @Test
    void aThousandASecondAgainstACapOf500PeaksAsTheArithmeticSays() {
        LabResult result = capped(0);
        assertThat(result.peakBacklog()).isEqualTo(15_000);
        assertThat(result.peakLagSeconds()).isCloseTo(30, within(0.1));
        assertThat(result.samples().get(199).lagSeconds()).isCloseTo(10, within(0.01));
        assertThat(result.catchUpSeconds().orElseThrow()).isCloseTo(30, within(0.1));
    }

    @Test
    void lagClimbsWhileNothingIsAppliedAndIsZeroWhenNothingWaits() {
        Timeline timeline = new Timeline();
        assertThat(timeline.add(1, mark(0), mark(0), mark(0)).lagSeconds()).isZero();
        assertThat(timeline.add(2, mark(1), mark(1), mark(0)).lagSeconds()).isEqualTo(0.5);
        assertThat(timeline.add(9, mark(1), mark(1), mark(0)).lagSeconds()).isEqualTo(7.5);
        assertThat(timeline.add(10, mark(1), mark(1), mark(1)).lagSeconds()).isZero();
    }

    @Test
    void aLoadThatFellBehindIsReported() {
        assertThat(printed(capped(0.1))).doesNotContain("could not reach");
        assertThat(printed(capped(4))).contains("could not reach its rate. It fell up to 4.0 s behind");
    }

    @Test
    void noCellOfTheCsvIsAFormula() throws IOException {
        StringBuilder csv = new StringBuilder();
        Csv.write(List.of(capped(0)), csv);
        assertThat(csv.toString().lines().skip(1))
                .last()
                .isEqualTo("'=1+1,60.000,30000,30000,30000,0,0,b.1,30000,b.1,30000,b.1,30000");
        assertThat(Stream.of("+1", "-1", "@a", " =1", "a;=1", "a=1", "2-3").map(Csv::text))
                .containsExactly("'+1", "'-1", "'@a", "' =1", "a;'=1", "a=1", "2-3");
    }

    private static String printed(LabResult result) {
        Load load = new GeneratedLoad("", LoadSchedule.steady(1000, 30), 1, 1, 1, 0);
        Scenario scenario = new Scenario("", "", load, List.of(CAPPED), true, Duration.ZERO, Duration.ZERO);
        StringWriter text = new StringWriter();
        new LabReport(scenario, List.of(result), true, Instant.EPOCH).print(new PrintWriter(text));
        return text.toString();
    }

    private static LabResult capped(double loadLateSeconds) {
        Timeline timeline = new Timeline();
        for (int tick = 1; tick <= 600; tick++) {
            Sample.Mark written = mark(Math.min(30_000, 100 * tick));
            timeline.add(tick / 10.0, written, written, mark(50 * tick));
        }
        return new LabResult(CAPPED, "", timeline.samples(), 30, loadLateSeconds, null);
    }

    private static Sample.Mark mark(long transactions) {
        return new Sample.Mark(transactions, "b.1", transactions);
    }
}
