package dev.baton.connect;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.List;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class TaskAssignmentTest {
    @ParameterizedTest
    @CsvSource({"1, 1", "1, 5", "3, 2", "7, 7", "200, 8", "203, 8"})
    void eachChannelIsInOneTaskAndTheTasksAreEven(int channels, int maxTasks) {
        List<List<String>> tasks = TaskAssignment.of(tenants(channels), maxTasks);
        assertThat(tasks).hasSize(Math.min(channels, maxTasks));
        assertThat(tasks.stream().flatMap(List::stream)).containsExactlyInAnyOrderElementsOf(tenants(channels));
        int least = channels / tasks.size();
        assertThat(tasks).allSatisfy(task -> assertThat(task).hasSizeBetween(least, least + 1));
    }

    @Test
    void mostChannelsStayWhenTheFirstLeaves() {
        List<List<String>> before = TaskAssignment.of(tenants(200), 8);
        List<List<String>> after = TaskAssignment.of(tenants(200).subList(1, 200), 8);
        long stayed = IntStream.range(0, 8)
                .mapToLong(task -> after.get(task).stream()
                        .filter(before.get(task)::contains)
                        .count())
                .sum();
        assertThat(stayed).isGreaterThan(180);
    }

    private static List<String> tenants(int count) {
        return IntStream.range(0, count).mapToObj(number -> "tenant" + number).toList();
    }
}
