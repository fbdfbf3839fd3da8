package dev.baton.tools.types;

import dev.baton.applier.binlog.ByteSink;
import dev.baton.applier.binlog.ColumnType;
import dev.baton.applier.binlog.Event;
import dev.baton.applier.binlog.WireType;
import dev.baton.applier.mysql.Sql;
import dev.baton.applier.plan.types.Geometries;
import dev.baton.applier.plan.types.TypedValues;
import dev.baton.applier.schema.Collation;
import dev.baton.applier.schema.ColumnDefinition;
import dev.baton.applier.schema.text.CellValue;
import dev.baton.applier.schema.types.BuiltInCharsets;
import dev.baton.applier.schema.types.DataType;
import dev.baton.tools.types.Hazard.Cause;
import dev.baton.tools.types.ValueOutcome.Effect;
import java.util.ArrayList;
import java.util.EnumMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/** Finds a pair's hazards by sending the source type's extreme values through both replicas' converters. */
final class Hazards {
    /** One of each script that a character set is for, and some that few of them have. */
    private static final String CHARACTERS = "é日😀Ж한€ąΩאعก①彅";

    private static final int OTHER_SRID = 4326;

    private final ColumnDefinition source;
    private final ColumnDefinition target;
    private final ColumnSimulation mysql;
    private final ColumnSimulation baton;
    private final Map<Cause, Hazard> found = new EnumMap<>(Cause.class);

    private Hazards(ColumnDefinition source, ColumnDefinition target, ColumnSimulation mysql, ColumnSimulation baton) {
        this.source = source;
        this.target = target;
        this.mysql = mysql;
        this.baton = baton;
    }

    /** The worst example for each cause. There are none if either replica refuses the pair. */
    static List<Hazard> of(
            ColumnDefinition source, ColumnDefinition target, ColumnSimulation mysql, ColumnSimulation baton) {
        if (mysql.isRefused() || baton.isRefused() || target.isGenerated()) {
            return List.of();
        }
        Hazards hazards = new Hazards(source, target, mysql, baton);
        if (!isSameType(source, target)) {
            hazards.tryValues();
        }
        if (source.nullable()) {
            hazards.tryTyped(Cause.NULLABILITY, "NULL");
        }
        return List.copyOf(hazards.found.values());
    }

    private static boolean isSameType(ColumnDefinition one, ColumnDefinition other) {
        return one.sqlType().equals(other.sqlType())
                && one.collation().charset().equals(other.collation().charset())
                && Objects.equals(one.srid(), other.srid());
    }

    private void tryValues() {
        WireType wire = source.wire();
        String fraction = wire.size() == 0 ? "" : "." + "654321".substring(0, Math.min(6, wire.size()));
        switch (wire.type()) {
            case TINYINT, SMALLINT, MEDIUMINT, INT, BIGINT -> {
                boolean narrows = target.wire().fixedLength() < wire.fixedLength();
                tryTyped(
                        narrows ? Cause.RANGE : Cause.SIGNEDNESS,
                        TypedValues.max(source).toString());
                tryTyped(Cause.SIGNEDNESS, source.unsigned() ? "0" : "-1");
            }
            case DECIMAL -> tryDigits(wire.size(), wire.scale());
            case FLOAT, DOUBLE -> tryReals();
            case BIT -> tryTyped(Cause.RANGE, TypedValues.ones(wire.size()).toString());
            case TIME, OLD_TIME -> tryTyped(Cause.PRECISION, "03:04:05" + fraction);
            case DATETIME, TIMESTAMP, OLD_DATETIME, OLD_TIMESTAMP ->
                tryTyped(Cause.PRECISION, "2020-01-02 03:04:05" + fraction);
            case CHAR, VARCHAR, BLOB -> tryStrings();
            case ENUM, SET -> tryMembers();
            case GEOMETRY -> tryGeometries();
            case DATE, YEAR, JSON, VECTOR -> {}
        }
    }

    private void tryDigits(int precision, int scale) {
        String whole = "0" + "9".repeat(precision - scale);
        tryTyped(target.wire().type() == ColumnType.DECIMAL ? Cause.RANGE : Cause.PRECISION, whole);
        tryTyped(Cause.PRECISION, "0." + "1".repeat(scale));
        if (!found.containsKey(Cause.RANGE)) {
            tryTyped(Cause.PRECISION, whole + "." + "1".repeat(scale));
        }
        tryNegative(precision > scale ? "-1" : "-0.1");
    }

    private void tryReals() {
        Integer scale = source.scale();
        boolean single = source.wire().type() == ColumnType.FLOAT;
        if (scale != null && source.precision() - scale < (single ? 38 : 308)) {
            tryTyped(Cause.RANGE, source.precision() > scale ? "9e" + (source.precision() - scale - 1) : "0");
            tryNegative(source.precision() > scale ? "-1" : "-0.1");
        } else {
            tryTyped(Cause.RANGE, single ? "3e38" : "1e308");
            tryNegative("-1");
        }
        tryTyped(Cause.PRECISION, "0.12345678901234568");
        tryTyped(Cause.PRECISION, "1.2345678e-31");
    }

    private void tryNegative(String value) {
        if (!source.unsigned() && target.unsigned()) {
            tryTyped(Cause.SIGNEDNESS, value);
        }
    }

    private void tryStrings() {
        long room = TypedValues.capacity(source, 1);
        boolean binary = source.collation().equals(Collation.BINARY);
        List<byte[]> characters = characters();
        for (byte[] character : characters) {
            if (TypedValues.capacity(source, character.length) > 0) {
                tryTyped(
                        binary && target.collation().equals(Collation.BINARY) ? Cause.PADDING : charsetOrPadding(),
                        Sql.bytes(character));
            }
        }
        if (room >= 2 && TypedValues.capacity(target, 1) >= 2 && !found.containsKey(Cause.CHARSET)) {
            tryTyped(Cause.PADDING, "x ");
        }
        characters.forEach(this::tryLength);
    }

    /** A value that is shorter than a BINARY column comes back longer, whatever its characters. */
    private Cause charsetOrPadding() {
        boolean pads =
                target.wire().type() == ColumnType.CHAR && target.collation().equals(Collation.BINARY);
        return pads ? Cause.PADDING : Cause.CHARSET;
    }

    /** Some of the source's characters, and all of them if each is one byte. */
    private List<byte[]> characters() {
        Collation collation = source.collation();
        if (collation.equals(Collation.BINARY)) {
            return List.of(new byte[] {'x'}, new byte[] {(byte) 0xFF});
        }
        List<byte[]> characters = new ArrayList<>();
        ("x" + CHARACTERS)
                .codePoints()
                .mapToObj(codePoint -> BuiltInCharsets.INSTANCE.encode(collation, Character.toString(codePoint)))
                .filter(Objects::nonNull)
                .forEach(characters::add);
        for (int code = '!'; code <= 0xFF && collation.maxCharacterBytes() == 1; code++) {
            byte[] character = {(byte) code};
            if (BuiltInCharsets.INSTANCE.decode(collation.id(), character, 0, 1) != null) {
                characters.add(character);
            }
        }
        return characters;
    }

    /** By arithmetic, since the value could take gigabytes. None takes more than a packet. */
    private void tryLength(byte[] character) {
        String text = BuiltInCharsets.INSTANCE.decode(source.collation().id(), character, 0, character.length);
        boolean keepsBytes = text == null || target.collation().equals(Collation.BINARY);
        byte[] there =
                text == null || keepsBytes ? character : BuiltInCharsets.INSTANCE.encode(target.collation(), text);
        if (there == null) {
            return;
        }
        long holds = TypedValues.capacity(target, there.length);
        if (Math.min(TypedValues.capacity(source, character.length), Event.MAX_LENGTH / character.length) > holds) {
            String example = "more than " + holds + (text == null ? " bytes" : " characters")
                    + (text == null || text.equals("x") ? "" : " such as " + new CellValue(CellValue.Kind.TEXT, text));
            note(new Hazard(
                    Cause.LENGTH,
                    example,
                    new ValueOutcome(mysql.atLoss(), 0, null),
                    new ValueOutcome(baton.atLoss(), 0, null)));
        }
    }

    private void tryMembers() {
        WireType wire = source.wire();
        for (int i = 0; i < source.members().size(); i++) {
            long number = wire.type() == ColumnType.ENUM ? i + 1 : 1L << i;
            byte[] value = new ByteSink().littleEndian(number, wire.size()).toArray();
            tryValue(Cause.MEMBERS, ColumnSimulation.show(source, value).toString(), value);
        }
    }

    /** The converters look no further than the SRID and the kind. */
    private void tryGeometries() {
        Geometries own = new Geometries(Geometries.kindOf(source), source.srid(), false);
        for (long srid : source.srid() == null ? new long[] {0, OTHER_SRID} : new long[] {source.srid()}) {
            for (int kind = 1; kind < DataType.GEOMETRY_KINDS.size(); kind++) {
                byte[] value = new ByteSink()
                        .littleEndian(9, 4)
                        .littleEndian(srid, 4)
                        .u8(1)
                        .littleEndian(kind, 4)
                        .toArray();
                if (own.convert(value, 4, value.length, new ByteSink())) {
                    tryValue(Cause.GEOMETRY, "a " + DataType.GEOMETRY_KINDS.get(kind) + " with SRID " + srid, value);
                }
            }
        }
    }

    private void tryTyped(Cause cause, String typed) {
        byte[] value = TypedValues.encode(source, typed);
        tryValue(cause, ColumnSimulation.show(source, value).toString(), value);
    }

    private void tryValue(Cause cause, String example, byte @Nullable [] value) {
        note(new Hazard(cause, example, mysql.outcome(value, null), baton.outcome(value, null)));
    }

    private void note(Hazard hazard) {
        if (hazard.mysql().effect() != Effect.INTACT || hazard.baton().effect() != Effect.INTACT) {
            found.merge(
                    hazard.cause(),
                    hazard,
                    (old, next) -> next.baton().effect().compareTo(old.baton().effect()) > 0 ? next : old);
        }
    }
}
