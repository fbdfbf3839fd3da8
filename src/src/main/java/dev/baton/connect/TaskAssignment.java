package dev.baton.connect;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.util.ArrayList;
import java.util.Collection;
import java.util.Comparator;
import java.util.List;
import java.util.UUID;
import java.util.stream.IntStream;

/**
 * Spreads channels evenly over tasks. Each channel prefers the tasks in an order that follows from its name, so most stay
 * in their task, and so with their relay log, when another is added or removed.
 */
final class TaskAssignment {
    private TaskAssignment() {}

    /** The channels of each task. None is empty, and their sizes differ by one at most. */
    static List<List<String>> of(Collection<String> channels, int maxTasks) {
        int count = Math.min(maxTasks, channels.size());
        List<List<String>> tasks = new ArrayList<>();
        IntStream.range(0, count).forEach(task -> tasks.add(new ArrayList<>()));
        int least = channels.size() / count;
        int larger = channels.size() % count;
        for (String channel : channels.stream().sorted().toList()) {
            int room = larger > 0 ? least + 1 : least;
            List<String> task = tasks.get(IntStream.range(0, count)
                    .filter(number -> tasks.get(number).size() < room)
                    .boxed()
                    .min(Comparator.comparing(number -> UUID.nameUUIDFromBytes((number + channel).getBytes(UTF_8))))
                    .orElseThrow());
            task.add(channel);
            larger -= task.size() > least ? 1 : 0;
        }
        return tasks;
    }
}
