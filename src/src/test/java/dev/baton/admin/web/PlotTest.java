package dev.baton.admin.web;

import static org.assertj.core.api.Assertions.assertThat;

import dev.baton.admin.web.Plot.Point;
import dev.baton.text.Figures;
import java.io.StringReader;
import java.util.List;
import java.util.Random;
import java.util.stream.IntStream;
import javax.xml.parsers.DocumentBuilderFactory;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.w3c.dom.Document;
import org.xml.sax.InputSource;

class PlotTest {
    @Test
    void axesHaveFewRoundMarksAndReachTheLargestValue() {
        Random random = new Random(1);
        for (int i = 0; i < 2000; i++) {
            double max = Math.pow(10, random.nextDouble(-2, 9));
            for (Axis axis :
                    List.of(Axis.ofCount(max).roundedUp(), Axis.ofTime(0, max).roundedUp())) {
                List<Axis.Mark> marks = axis.marks();
                assertThat(axis.share(max)).isBetween(0.0, 1 + 1e-9);
                assertThat(marks).hasSizeBetween(3, 6);
                assertThat(marks.get(marks.size() - 1).share()).isBetween(1 - 1e-9, 1 + 1e-9);
                assertThat(marks).extracting(Axis.Mark::label).doesNotHaveDuplicates();
                assertThat(marks).allMatch(mark -> mark.label().matches("(0\\.)?[1-9]?\\.?\\d0*(k|M| ms| s| min| h)?"));
            }
        }
    }

    @Test
    void marksAreInTheUnitThatSuitsTheRange() {
        assertThat(Axis.ofTime(0, 0.04).marks())
                .extracting(Axis.Mark::label)
                .containsExactly("0", "10 ms", "20 ms", "30 ms", "40 ms");
        assertThat(Axis.ofTime(-600, 0).marks()).extracting(Axis.Mark::label).startsWith("-10 min", "-8 min");
        assertThat(Axis.ofCount(15_000).marks()).extracting(Axis.Mark::label).containsExactly("0", "5k", "10k", "15k");
    }

    @Test
    void thinningKeepsALonePeak() {
        List<Point> points = IntStream.range(0, 200_000)
                .mapToObj(i -> new Point(i / 2000.0, i == 123_457 ? 10 : 0))
                .toList();
        String path = Plot.path(points, Axis.ofTime(0, 100), Axis.ofCount(10));
        assertThat(path).contains("L617 0").hasSizeLessThan(12_000);
    }

    @Test
    void anUnknownValueLeavesAGap() {
        List<Point> points = List.of(new Point(0, 0), new Point(1, 5), new Point(2, Double.NaN), new Point(10, 10));
        assertThat(Plot.path(points, Axis.ofTime(0, 10), Axis.ofCount(10))).isEqualTo("M0 1000L100 500M1000 0");
    }

    @Test
    void thePictureIsXmlInWhichNamesStayText() throws Exception {
        String name = "<script>alert('&')</script>";
        Plot plot = new Plot(name, Plot.Unit.SECONDS, 0, 0, 0, List.of(Plot.Line.numbered(0, name, List.of())));
        Document svg = DocumentBuilderFactory.newInstance()
                .newDocumentBuilder()
                .parse(new InputSource(new StringReader(plot.svg(name))));
        assertThat(svg.getElementsByTagName("script").getLength()).isZero();
        assertThat(svg.getDocumentElement().getTextContent()).contains(name).doesNotContain("NaN");
        assertThat(plot.html()).doesNotContain("<script", "NaN");
    }

    @ParameterizedTest
    @CsvSource({"0, 0 ms", "0.9994, 999 ms", "0.9996, 1.0 s", "29.94, 29.9 s", "250, 4 min 10 s", "11100, 3 h 5 min"})
    void timesAreWrittenForPeople(double seconds, String text) {
        assertThat(Figures.time(seconds)).isEqualTo(text);
    }
}
