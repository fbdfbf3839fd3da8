package dev.baton.config;

import dev.baton.applier.mysql.Sql;
import dev.baton.filters.TableName;
import java.math.BigInteger;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collections;
import java.util.HashSet;
import java.util.List;
import java.util.Locale;
import java.util.Set;
import java.util.function.IntPredicate;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.IntStream;

/** Parsers for option values. Each throws {@link IllegalArgumentException}, saying what to write instead. */
public final class Values {
    private static final long MAX_SERVER_ID = 0xFFFF_FFFFL;
    private static final long MIN_RELAY_LOG_SIZE = 4096;

    /** What MySQL's {@code ddl_exist_errors} stands for. */
    private static final Set<Integer> DDL_EXIST_ERRORS =
            Set.of(1007, 1008, 1050, 1051, 1054, 1060, 1061, 1068, 1091, 1146);

    private Values() {}

    public static boolean flag(String text) {
        return switch (text.toLowerCase(Locale.ROOT)) {
            case "", "on", "true", "1" -> true;
            case "off", "false", "0" -> false;
            default -> throw refuse(text, "ON or OFF");
        };
    }

    public static Path path(String text) {
        if (text.isEmpty()) {
            throw new IllegalArgumentException("the path is empty.");
        }
        return Path.of(text);
    }

    public static int count(String text, int most) {
        return count(text, 1, most);
    }

    public static int count(String text, int least, int most) {
        return (int) number(text, least, most, "a whole number");
    }

    public static long serverId(String text) {
        return number(text, 1, MAX_SERVER_ID, "a whole number");
    }

    public static Duration wholeSeconds(String text) {
        return Duration.ofSeconds(number(text, 1, Duration.ofDays(1).toSeconds(), "a number of seconds"));
    }

    private static long number(String text, long least, long most, String what) {
        long number = text.matches("\\d{1,10}") ? Long.parseLong(text) : 0;
        if (number < least || number > most) {
            throw refuse(text, what + " from " + least + " to " + most + ", in digits alone");
        }
        return number;
    }

    @SafeVarargs
    public static <E extends Enum<E>> E choice(String text, E... choices) {
        for (E choice : choices) {
            if (choice.name().equalsIgnoreCase(text)) {
                return choice;
            }
        }
        List<String> names = Arrays.stream(choices)
                .map(choice -> choice.name().toLowerCase(Locale.ROOT))
                .toList();
        throw refuse(text, "one of " + String.join(", ", names));
    }

    /** The items between commas. */
    public static List<String> list(String text) {
        List<String> items = new ArrayList<>();
        for (String item : text.split(",", -1)) {
            if (!item.isBlank()) {
                items.add(item.strip());
            }
        }
        return items;
    }

    public static long size(String text) {
        Matcher size = Pattern.compile("(\\d+)([KMGT]?)").matcher(text.toUpperCase(Locale.ROOT));
        if (size.matches()) {
            int shift = size.group(2).isEmpty() ? 0 : 10 * (1 + "KMGT".indexOf(size.group(2)));
            BigInteger bytes = new BigInteger(size.group(1)).shiftLeft(shift);
            if (bytes.bitLength() < Long.SIZE) {
                return bytes.longValue();
            }
        }
        throw refuse(text, "a size in bytes, or with K, M, G or T, such as 128M");
    }

    /** As in MySQL, 0 stands for the default. */
    public static long relayFileSize(String text, long defaultSize) {
        long size = size(text);
        if (size != 0 && (size < MIN_RELAY_LOG_SIZE || size > 1L << 30)) {
            throw refuse(text, "a size from 4K to 1G");
        }
        return size == 0 ? defaultSize : size;
    }

    public static IntPredicate errors(String text) {
        Set<Integer> numbers = new HashSet<>();
        for (String item : list(text)) {
            if (item.equalsIgnoreCase("all")) {
                return number -> true;
            } else if (item.equalsIgnoreCase("ddl_exist_errors")) {
                numbers.addAll(DDL_EXIST_ERRORS);
            } else if (item.matches("[1-9]\\d{0,4}")) {
                numbers.add(Integer.valueOf(item));
            } else if (!item.equalsIgnoreCase("off")) {
                throw refuse(item, "an error number, ddl_exist_errors, all or off");
            }
        }
        return numbers::contains;
    }

    public static String table(String text) {
        if (!text.matches("(?s)[^.]+\\..+")) {
            throw refuse(text, "DATABASE.TABLE");
        }
        return text;
    }

    public static String columnPattern(String text) {
        if (!text.matches("(?s).+\\..+\\..+")) {
            throw refuse(text, "DATABASE.TABLE.COLUMN, in which % and _ are wildcards");
        }
        return text;
    }

    public static TableName tableName(String text) {
        List<String> parts = names(text, "DATABASE", "TABLE");
        return new TableName(parts.get(0), parts.get(1));
    }

    /** The parts of a dotted name. One that holds a dot stands in backticks. */
    public static List<String> names(String text, String... labels) {
        String part = "(`(?:[^`]|``)++`|[^.`][^.]*+)";
        Matcher parts = Pattern.compile(String.join("\\.", Collections.nCopies(labels.length, part)))
                .matcher(text);
        if (!parts.matches()) {
            throw refuse(text, String.join(".", labels));
        }
        return IntStream.rangeClosed(1, labels.length)
                .mapToObj(parts::group)
                .map(name -> name.startsWith("`") ? Sql.unquoteName(name) : name)
                .toList();
    }

    /** A channel's name is also its folder's. As in MySQL, case does not matter. */
    public static String channel(String text) {
        if (!text.matches("\\w[\\w-]{0,63}")) {
            throw refuse(text, "a channel name of up to 64 letters, digits, _ and -");
        }
        return text.toLowerCase(Locale.ROOT);
    }

    public static IllegalArgumentException refuse(String text, String expected) {
        return new IllegalArgumentException("'" + text + "' is not " + expected + ".");
    }
}
