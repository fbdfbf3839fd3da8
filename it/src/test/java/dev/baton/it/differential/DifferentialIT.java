package dev.baton.it.differential;

import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.Assumptions.abort;
import static org.junit.jupiter.api.DynamicContainer.dynamicContainer;
import static org.junit.jupiter.api.DynamicTest.dynamicTest;

import dev.baton.io.Folders;
import dev.baton.it.harness.Topology;
import java.io.IOException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.atomic.AtomicReference;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.junit.jupiter.api.DynamicNode;
import org.junit.jupiter.api.DynamicTest;
import org.junit.jupiter.api.TestFactory;
import org.junit.jupiter.api.function.Executable;

class DifferentialIT {
    private static final Path FOLDER = Path.of(System.getProperty("baton.cases", "src/test/resources/cases"));
    private static final Pattern NAMES = Pattern.compile(System.getProperty("baton.case", ""));
    private static final String VARIANTS = System.getProperty("baton.variant", "");

    private static final String COPIES = System.getProperty("baton.copy", "rows,safe");

    @TestFactory
    Stream<DynamicNode> endsAsANativeReplicaDoes() throws IOException {
        Topology servers = Topology.fresh();
        List<Case> cases = new ArrayList<>();
        for (Path file : Folders.list(FOLDER, "*.sql")) {
            Case testCase = Case.read(file);
            if (NAMES.matcher(testCase.name()).find()) {
                cases.add(testCase);
            }
        }
        assertThat(cases).as("cases in %s", FOLDER).isNotEmpty();
        return cases.stream().map(testCase -> dynamicContainer(testCase.name(), tests(testCase, servers)));
    }

    /** The stream is lazy: a variant is skipped unless MySQL has passed the first test, since it is the judge. */
    private static Stream<DynamicTest> tests(Case testCase, Topology servers) {
        for (String series : testCase.all(Case.Kind.SINCE, Variant.LIKE_MYSQL)) {
            if (!servers.source().isAtLeast(series) || !servers.target().isAtLeast(series)) {
                return Stream.of(skipped(
                        testCase.name(),
                        "needs MySQL %s, but the source is %s and the target %s"
                                .formatted(
                                        series,
                                        servers.source().series(),
                                        servers.target().series())));
            }
        }
        AtomicReference<CaseRun> run = new AtomicReference<>();
        Stream<DynamicTest> streamed = Variant.ALL.stream()
                .filter(variant -> variant.matches(VARIANTS))
                .map(variant -> {
                    String name = testCase.name() + " [" + variant + "]";
                    return run.get() == null
                            ? skipped(name, "the case failed on MySQL itself")
                            : named(name, () -> run.get().check(variant));
                });
        Stream<DynamicTest> copied = Variant.ALL.stream()
                .filter(variant -> run.get() != null && run.get().isPlain() && variant.matches(COPIES))
                .map(variant -> named(
                        testCase.name() + " [copy," + variant + "]",
                        () -> run.get().checkCopy(variant)));
        return Stream.concat(
                Stream.of(named(testCase.name() + " [MySQL]", () -> run.set(new CaseRun(testCase)))),
                Stream.concat(streamed, copied));
    }

    private static DynamicTest skipped(String name, String reason) {
        return dynamicTest(name, () -> abort(name + ": " + reason));
    }

    /** Maven's summary shows a dynamic test by number only, so the name goes into the failure too. */
    private static DynamicTest named(String name, Executable test) {
        return dynamicTest(name, () -> {
            try {
                test.execute();
            } catch (AssertionError | RuntimeException e) {
                throw new AssertionError(name + ": " + e.getMessage(), e);
            }
        });
    }
}
