package dev.baton.channel.control;

import static java.nio.charset.StandardCharsets.ISO_8859_1;

import dev.baton.applier.binlog.TransactionStart;
import dev.baton.applier.plan.options.ApplierOptions;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.StringReader;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Properties;
import java.util.Set;
import java.util.zip.CRC32;

/** The text of the controls, in the folder and on the target: a line with the checksum of the rest, then properties. */
final class ControlText {
    private static final int FORMAT = 2;
    private static final String STAMP = "stamp.";

    private ControlText() {}

    static String encode(Controls controls) throws IOException {
        Properties values = new Properties();
        values.setProperty("format", Integer.toString(FORMAT));
        values.setProperty("generation", Long.toString(controls.generation()));
        values.setProperty("in-doubt", controls.answer().name());
        controls.dynamicOptions().store(values);
        controls.paused().forEach(stage -> values.setProperty("paused." + stage, "yes"));
        controls.resumed().forEach((stage, when) -> values.setProperty("resumed." + stage, when.toString()));
        for (int i = 0; i < controls.skips().size(); i++) {
            values.setProperty("skip." + i, controls.skips().get(i).encode());
        }
        controls.stamps().forEach((key, when) -> values.setProperty(STAMP + key, when.toString()));
        ByteArrayOutputStream body = new ByteArrayOutputStream();
        values.store(body, null);
        return sealed(body.toString(ISO_8859_1));
    }

    /** @throws IllegalArgumentException saying what is wrong with it */
    static Controls decode(String text) throws IOException {
        if (!text.equals(sealed(text.substring(text.indexOf('\n') + 1)))) {
            throw new IllegalArgumentException("its checksum is wrong");
        }
        Properties values = new Properties();
        values.load(new StringReader(text));
        boolean unstamped = "1".equals(values.getProperty("format"));
        if (!unstamped && !Integer.toString(FORMAT).equals(values.getProperty("format"))) {
            throw new IllegalArgumentException("a newer baton has written it");
        }
        Set<Stage> paused = new HashSet<>();
        Map<Stage, Long> resumed = new HashMap<>();
        for (Stage stage : Stage.values()) {
            if (values.containsKey("paused." + stage)) {
                paused.add(stage);
            }
            if (values.containsKey("resumed." + stage)) {
                resumed.put(stage, Long.valueOf(values.getProperty("resumed." + stage)));
            }
        }
        List<TransactionStart> skips = new ArrayList<>();
        while (values.containsKey("skip." + skips.size())) {
            skips.add(TransactionStart.decode(values.getProperty("skip." + skips.size())));
        }
        Map<String, Long> stamps = new HashMap<>();
        for (String key : values.stringPropertyNames()) {
            if (key.startsWith(STAMP)) {
                stamps.put(key.substring(STAMP.length()), Long.valueOf(values.getProperty(key)));
            }
        }
        Controls controls = new Controls(
                Long.parseLong(values.getProperty("generation")),
                DynamicOptions.load(values),
                paused,
                resumed,
                ApplierOptions.InDoubt.valueOf(values.getProperty("in-doubt")),
                skips,
                stamps);
        return unstamped ? controls.withStampsAssumed() : controls;
    }

    private static String sealed(String body) {
        CRC32 crc = new CRC32();
        crc.update(body.getBytes(ISO_8859_1));
        return "#Change this only with baton pause, resume, set and skip. CRC32 " + crc.getValue() + "\n" + body;
    }
}
