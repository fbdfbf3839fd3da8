package dev.baton.applier.binlog;

import dev.baton.applier.error.StopException;
import dev.baton.applier.support.Api;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.NavigableMap;
import java.util.TreeMap;
import java.util.UUID;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** An immutable set of GTIDs, with MySQL's text and binary forms. */
@Api
public final class GtidSet {
    @Api
    public static final GtidSet EMPTY = new Builder().build();

    private static final Pattern UUID_TEXT = Pattern.compile("[0-9a-f]{8}(-[0-9a-f]{4}){3}-[0-9a-f]{12}");
    private static final Pattern TAG = Pattern.compile("[a-z_][a-z0-9_]{0,31}");
    private static final Pattern RANGE = Pattern.compile("([1-9]\\d{0,18})(?:-([1-9]\\d{0,18}))?");
    private static final long TAGGED_FORMAT = 1L << 56 | 1;

    private final Builder content;

    private GtidSet(Builder content) {
        this.content = content;
    }

    /** @throws IllegalArgumentException naming the part that is wrong */
    @Api
    public static GtidSet parse(String text) {
        Builder set = new Builder();
        for (String entry : text.toLowerCase(Locale.ROOT).replaceAll("\\s", "").split(",", -1)) {
            if (entry.isEmpty()) {
                continue;
            }
            String[] parts = entry.split(":", -1);
            if (!UUID_TEXT.matcher(parts[0]).matches()
                    || !RANGE.matcher(parts[parts.length - 1]).matches()) {
                throw new IllegalArgumentException("'" + entry + "' is not of the form UUID:FIRST-LAST");
            }
            Origin origin = new Origin(UUID.fromString(parts[0]), "");
            for (int i = 1; i < parts.length; i++) {
                if (TAG.matcher(parts[i]).matches()) {
                    origin = new Origin(origin.uuid, parts[i]);
                } else {
                    addRange(set, origin, parts[i]);
                }
            }
        }
        return new GtidSet(set);
    }

    private static void addRange(Builder set, Origin origin, String text) {
        Matcher range = RANGE.matcher(text);
        if (!range.matches()) {
            throw new IllegalArgumentException("'" + text + "' is neither a tag nor a range of GTID numbers");
        }
        long first = number(range.group(1));
        long last = range.group(2) == null ? first : number(range.group(2));
        if (last < first) {
            throw new IllegalArgumentException("the range '" + text + "' ends before it starts");
        }
        set.add(origin, first, last);
    }

    private static long number(String digits) {
        long number = Long.parseUnsignedLong(digits);
        if (!Gtid.isPossible(number)) {
            throw new IllegalArgumentException(digits + " is beyond the last GTID number, " + (Long.MAX_VALUE - 1));
        }
        return number;
    }

    /** Reads a PREVIOUS_GTIDS event. */
    @Api
    public static GtidSet of(Event event) {
        try {
            return decode(event.body());
        } catch (StopException e) {
            throw e.at(event.location());
        }
    }

    /** Reads what {@link #encode} writes. */
    public static GtidSet decode(ByteReader in) {
        Builder set = new Builder();
        long header = in.unsigned(8);
        boolean tagged = header >>> 56 == 1;
        for (long entries = tagged ? header << 8 >>> 16 : header; entries != 0; entries--) {
            Origin origin = new Origin(in.uuid(), tagged ? checkedTag(in.text(in.u8() / 2)) : "");
            for (long ranges = in.unsigned(8); ranges != 0; ranges--) {
                long first = in.unsigned(8);
                long afterLast = in.unsigned(8);
                if (first < 1 || afterLast <= first) {
                    throw ByteReader.damaged("it holds an empty GTID range");
                }
                set.add(origin, first, afterLast - 1);
            }
        }
        return new GtidSet(set);
    }

    static String checkedTag(String tag) {
        if (!tag.isEmpty() && !TAG.matcher(tag).matches()) {
            throw ByteReader.damaged("it holds a malformed GTID tag");
        }
        return tag;
    }

    /** The binary form: the older one, which every server reads, unless a GTID has a tag. */
    public byte[] encode() {
        boolean tagged = content.ranges.keySet().stream().anyMatch(origin -> !origin.tag.isEmpty());
        long count = content.ranges.size();
        ByteSink out = new ByteSink().littleEndian(tagged ? TAGGED_FORMAT | count << 8 : count, 8);
        for (Origin origin : sortedOrigins()) {
            out.bigEndian(origin.uuid.getMostSignificantBits(), 8).bigEndian(origin.uuid.getLeastSignificantBits(), 8);
            if (tagged) {
                out.u8(origin.tag.length() * 2).text(origin.tag);
            }
            Map<Long, Long> ranges = content.rangesOf(origin);
            out.littleEndian(ranges.size(), 8);
            ranges.forEach((first, last) -> out.littleEndian(first, 8).littleEndian(last + 1, 8));
        }
        return out.toArray();
    }

    public boolean isEmpty() {
        return content.ranges.isEmpty();
    }

    /** How many GTIDs it holds. */
    public long size() {
        long size = 0;
        for (Map<Long, Long> ranges : content.ranges.values()) {
            for (Map.Entry<Long, Long> range : ranges.entrySet()) {
                size += range.getValue() - range.getKey() + 1;
            }
        }
        return size;
    }

    public boolean contains(Gtid gtid) {
        return content.contains(gtid);
    }

    /** The highest number among the untagged GTIDs of the UUID, or 0. */
    public long lastNumberOf(UUID uuid) {
        Map.Entry<Long, Long> last = content.rangesOf(new Origin(uuid, "")).lastEntry();
        return last == null ? 0 : last.getValue();
    }

    @Api
    public boolean containsAll(GtidSet other) {
        return other.minus(this).isEmpty();
    }

    public boolean overlaps(GtidSet other) {
        return !minus(other).equals(this);
    }

    public GtidSet union(GtidSet other) {
        return new GtidSet(toBuilder().addAll(other.content));
    }

    public GtidSet minus(GtidSet other) {
        Builder rest = new Builder();
        content.ranges.forEach((origin, ranges) -> ranges.forEach((first, last) -> {
            NavigableMap<Long, Long> holes = other.content.rangesOf(origin);
            Long firstHole = holes.floorKey(first);
            long done = first - 1;
            for (Map.Entry<Long, Long> hole : holes.subMap(firstHole == null ? first : firstHole, true, last, true)
                    .entrySet()) {
                if (hole.getKey() - 1 > done) {
                    rest.add(origin, done + 1, hole.getKey() - 1);
                }
                done = Math.max(done, hole.getValue());
            }
            if (done < last) {
                rest.add(origin, done + 1, last);
            }
        }));
        return new GtidSet(rest);
    }

    /** The set that a server which knows no tags can be sent. */
    public GtidSet withoutTags() {
        Builder untagged = toBuilder();
        untagged.ranges.keySet().removeIf(origin -> !origin.tag.isEmpty());
        return new GtidSet(untagged);
    }

    public Builder toBuilder() {
        return new Builder().addAll(content);
    }

    private List<Origin> sortedOrigins() {
        List<Origin> origins = new ArrayList<>(content.ranges.keySet());
        origins.sort(null);
        return origins;
    }

    @Override
    public boolean equals(@Nullable Object other) {
        return other instanceof GtidSet set && content.ranges.equals(set.content.ranges);
    }

    @Override
    public int hashCode() {
        return content.ranges.hashCode();
    }

    @Override
    public String toString() {
        StringBuilder text = new StringBuilder();
        UUID previous = null;
        for (Origin origin : sortedOrigins()) {
            if (!origin.uuid.equals(previous)) {
                text.append(previous == null ? "" : ",").append(origin.uuid);
            }
            previous = origin.uuid;
            text.append(origin.tag.isEmpty() ? "" : ":" + origin.tag);
            content.rangesOf(origin)
                    .forEach((first, last) -> text.append(':').append(first).append(last > first ? "-" + last : ""));
        }
        return text.toString();
    }

    /** Its methods are spelt out, since a record's own are slow until fully compiled, and these run per transaction. */
    private record Origin(UUID uuid, String tag) implements Comparable<Origin> {
        /** In the order of their texts. A UUID's own order is that of signed numbers. */
        @Override
        public int compareTo(Origin other) {
            int high = Long.compareUnsigned(uuid.getMostSignificantBits(), other.uuid.getMostSignificantBits());
            int low = Long.compareUnsigned(uuid.getLeastSignificantBits(), other.uuid.getLeastSignificantBits());
            return high != 0 ? high : low != 0 ? low : tag.compareTo(other.tag);
        }

        @Override
        public boolean equals(@Nullable Object other) {
            return other instanceof Origin origin && uuid.equals(origin.uuid) && tag.equals(origin.tag);
        }

        @Override
        public int hashCode() {
            return uuid.hashCode() ^ tag.hashCode();
        }
    }

    /** A set that grows one transaction at a time. */
    public static final class Builder {
        /** First to last number; ranges neither overlap nor touch. */
        private final Map<Origin, NavigableMap<Long, Long>> ranges = new HashMap<>();

        public void add(Gtid gtid) {
            add(new Origin(gtid.uuid(), gtid.tag()), gtid.number(), gtid.number());
        }

        public boolean contains(Gtid gtid) {
            Map.Entry<Long, Long> range =
                    rangesOf(new Origin(gtid.uuid(), gtid.tag())).floorEntry(gtid.number());
            return range != null && range.getValue() >= gtid.number();
        }

        public GtidSet build() {
            return new GtidSet(new Builder().addAll(this));
        }

        private NavigableMap<Long, Long> rangesOf(Origin origin) {
            return ranges.getOrDefault(origin, Collections.emptyNavigableMap());
        }

        private Builder addAll(Builder other) {
            other.ranges.forEach((origin, own) -> own.forEach((first, last) -> add(origin, first, last)));
            return this;
        }

        private void add(Origin origin, long first, long last) {
            NavigableMap<Long, Long> own = ranges.computeIfAbsent(origin, unused -> new TreeMap<>());
            Map.Entry<Long, Long> before = own.floorEntry(first);
            boolean joins = before != null && before.getValue() >= first - 1;
            long start = before != null && joins ? before.getKey() : first;
            long end = before != null && joins ? Math.max(last, before.getValue()) : last;
            for (Map.Entry<Long, Long> next = own.higherEntry(start);
                    next != null && next.getKey() - 1 <= end;
                    next = own.higherEntry(start)) {
                end = Math.max(end, next.getValue());
                own.remove(next.getKey());
            }
            own.put(start, end);
        }
    }
}
