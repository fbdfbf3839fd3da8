package dev.baton.it.cli;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.core.JsonFactory;
import com.fasterxml.jackson.core.JsonParser;
import com.fasterxml.jackson.core.JsonToken;
import dev.baton.it.harness.Await;
import dev.baton.it.harness.BatonProcess;
import dev.baton.it.harness.Topology;
import java.io.IOException;
import java.time.Instant;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;

class LogFormatIT {
    private final Topology servers = Topology.fresh();

    @Test
    void everyLineIsAJsonObjectAndAStopNamesItsChannelAndError() throws IOException {
        String table =
                "CREATE DATABASE app; CREATE TABLE app.`a\"\né` (id INT PRIMARY KEY); INSERT INTO app.`a\"\né` VALUES (1)";
        servers.source()
                .run(table.replace("CREATE TABLE", "CREATE TABLE IF NOT EXISTS")
                        .replace("DATABASE", "DATABASE IF NOT EXISTS"));
        servers.target().run(table);
        List<String> command =
                servers.runCommand(servers.newFolder(), "--log-format=json", "--loose-unknown", "--http=0");
        List<Map<String, String>> lines = new ArrayList<>();
        try (BatonProcess baton = BatonProcess.start(command)) {
            Await.until("it stops", () -> baton.log().contains("1062"));
            for (String line : baton.terminate().err().lines().toList()) {
                lines.add(fieldsOf(line));
            }
        }
        assertThat(lines)
                .allSatisfy(line -> assertThat(Instant.parse(line.get("time"))).isAfter(Instant.EPOCH));
        assertThat(lines.get(0)).containsEntry("level", "WARN").doesNotContainKey("channel");
        assertThat(lines).anySatisfy(line -> {
            assertThat(line)
                    .containsEntry("level", "ERROR")
                    .containsEntry("channel", "default")
                    .containsEntry("errno", "1062");
            assertThat(line.get("message")).contains("é", "\n  Then go on with: baton resume");
        });
    }

    private static Map<String, String> fieldsOf(String line) throws IOException {
        Map<String, String> fields = new HashMap<>();
        try (JsonParser json = new JsonFactory().createParser(line)) {
            assertThat(json.nextToken()).isEqualTo(JsonToken.START_OBJECT);
            for (String name = json.nextFieldName(); name != null; name = json.nextFieldName()) {
                json.nextToken();
                fields.put(name, json.getText());
            }
            assertThat(json.nextToken()).isNull();
        }
        return fields;
    }
}
