package dev.baton;

import static com.tngtech.archunit.lang.syntax.ArchRuleDefinition.noClasses;
import static com.tngtech.archunit.library.dependencies.SlicesRuleDefinition.slices;
import static java.util.stream.Collectors.groupingBy;
import static org.assertj.core.api.Assertions.assertThat;

import com.tngtech.archunit.base.DescribedPredicate;
import com.tngtech.archunit.core.domain.JavaClass;
import com.tngtech.archunit.core.domain.JavaClasses;
import com.tngtech.archunit.core.domain.JavaModifier;
import com.tngtech.archunit.core.importer.ClassFileImporter;
import com.tngtech.archunit.core.importer.ImportOption;
import dev.baton.applier.support.Api;
import dev.baton.applier.support.Clock;
import java.util.List;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

/** Holds the layout that docs/architecture.md describes. */
class ArchitectureTest {
    /** Each may use those before it. */
    private static final List<String> AREAS = Stream.of(
                    "filters..",
                    "applier.support..",
                    "applier.error..",
                    "applier.binlog..",
                    "applier.mysql..",
                    "applier.schema..",
                    "applier.plan..",
                    "applier.write..",
                    "applier.merge..",
                    "applier.engine..",
                    "applier",
                    "text..",
                    "config..",
                    "io..",
                    "copy..",
                    "channel..",
                    "admin..",
                    "tools..",
                    "lab..",
                    "cli..",
                    "connect..")
            .map(area -> "dev.baton." + area)
            .toList();

    private static final JavaClasses MAIN = new ClassFileImporter()
            .withImportOption(ImportOption.Predefined.DO_NOT_INCLUDE_TESTS)
            .importPackages("dev.baton");

    @Test
    void everyClassIsInAnArea() {
        noClasses().should().resideOutsideOfPackages(areasFrom(0)).check(MAIN);
    }

    @Test
    void noAreaUsesALaterOne() {
        for (int i = 0; i < AREAS.size() - 1; i++) {
            noClasses()
                    .that()
                    .resideInAPackage(AREAS.get(i))
                    .should()
                    .dependOnClassesThat()
                    .resideInAnyPackage(areasFrom(i + 1))
                    .check(MAIN);
        }
    }

    @Test
    void packagesFormNoCycle() {
        slices().matching("dev.baton.(**)").should().beFreeOfCycles().check(MAIN);
    }

    @Test
    void noTwoClassesShareAName() {
        assertThat(MAIN.stream()
                        .filter(type ->
                                type.isTopLevelClass() && !type.getName().endsWith("package-info"))
                        .collect(groupingBy(JavaClass::getSimpleName))
                        .values())
                .allSatisfy(types -> assertThat(types).hasSize(1));
    }

    @Test
    void eventsKnowNothingOfJdbc() {
        noClasses()
                .that()
                .resideInAPackage("dev.baton.applier.binlog..")
                .should()
                .dependOnClassesThat()
                .resideInAPackage("java.sql..")
                .check(MAIN);
    }

    @Test
    void onlyOnePackageUsesTheDriversOwnClasses() {
        noClasses()
                .that()
                .resideOutsideOfPackage("dev.baton.applier.mysql.driver")
                .should()
                .dependOnClassesThat()
                .resideInAPackage("com.mysql..")
                .check(MAIN);
    }

    /** The command line's archive has no Kafka jar, and the connector's has no command line or web server. */
    @Test
    void theConnectorAndTheCommandLineStandApart() {
        noClasses()
                .that()
                .resideOutsideOfPackage("dev.baton.connect..")
                .should()
                .dependOnClassesThat()
                .resideInAPackage("org.apache.kafka..")
                .check(MAIN);
        noClasses()
                .that()
                .resideInAPackage("dev.baton.connect..")
                .should()
                .dependOnClassesThat()
                .resideInAnyPackage("dev.baton.cli..", "dev.baton.lab..", "dev.baton.tools..", "dev.baton.admin.web..")
                .check(MAIN);
    }

    @Test
    void theApiExposesOnlyItsOwnTypes() {
        List<JavaClass> api =
                MAIN.stream().filter(type -> type.isAnnotatedWith(Api.class)).toList();
        assertThat(api).isNotEmpty();
        for (JavaClass type : api) {
            boolean marksMembers = type.getMembers().stream().anyMatch(member -> member.isAnnotatedWith(Api.class));
            type.getMembers().stream()
                    .filter(member -> marksMembers
                            ? member.isAnnotatedWith(Api.class)
                            : member.getModifiers().contains(JavaModifier.PUBLIC))
                    .forEach(member -> assertThat(member.getAllInvolvedRawTypes())
                            .as("the types in %s", member.getFullName())
                            .allMatch(used -> used.isAnnotatedWith(Api.class)
                                    || used.getBaseComponentType().isPrimitive()
                                    || used.getPackageName().matches("java\\..*|dev\\.baton\\.filters")));
        }
    }

    @Test
    void onlyTheClockReadsTheTime() {
        noClasses()
                .that()
                .haveNameNotMatching(Pattern.quote(Clock.class.getName()) + ".*")
                .should()
                .accessTargetWhere(DescribedPredicate.describe(
                        "the system's time",
                        access -> access.getTarget()
                                .getFullName()
                                .matches("java.lang.System.(nanoTime|currentTimeMillis).*|java.time.\\w+.now.*")))
                .check(MAIN);
    }

    private static String[] areasFrom(int first) {
        return AREAS.subList(first, AREAS.size()).toArray(String[]::new);
    }
}
